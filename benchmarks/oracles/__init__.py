"""The benchmark of the oracles that need no declared rule: invariant, exploit and softlock."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))  # The scripts there import each other by name.
