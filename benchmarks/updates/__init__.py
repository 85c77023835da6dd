"""The benchmark of whole updates. docs/reference/figures.md gives the method."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))  # The scripts there import each other by name.
