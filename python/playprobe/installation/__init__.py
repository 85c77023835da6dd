"""Where playprobe itself is, and the files that come with it."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
