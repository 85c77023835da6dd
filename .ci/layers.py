"""Fails if C++ sources, or their folders, include each other in a circle or against their order.

CMake keeps the top folders apart. This does the same for the folders within them.
"""

import re
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

# Each may include from those before it. Files beside a layer's folders come after them all.
ORDER = [
    "runtime",
    *("instrumentation/trace", "instrumentation/scopes", "instrumentation/symbols"),
    *("instrumentation/hooks", "instrumentation/sampling"),
    *("envs/core", "envs/batch", "envs/external", "envs/builtin", "envs"),
    *("kg/words", "kg/rules", "kg/graph"),
    *("models/compute", "models/networks", "models/curiosity", "models/goals", "models"),
    *("agents/core", "agents/baselines", "agents/archive", "agents/travel"),
    *("agents/planning", "agents/conditions", "agents/tree", "agents/ppo", "agents/ca2", "agents"),
    *("verify/oracles", "verify/workers", "verify/search", "verify/triage", "verify/notes"),
    *("verify/balance", "verify/jobs", "verify"),
]


def rank(file: Path) -> int:
    folder = "/".join(file.parent.parts[:2])
    if folder not in ORDER:
        sys.exit(f"{file}: give {folder} its place in {__file__}")
    return ORDER.index(folder)


def main() -> None:
    uses: dict[Path, set[Path]] = defaultdict(set)
    faults = []
    for layer in {name.partition("/")[0] for name in ORDER}:
        for file in Path(layer).rglob("*.[ch]*"):
            for header in map(Path, re.findall(r'#include "playprobe/(.*)"', file.read_text())):
                if rank(header) > rank(file):
                    faults.append(f"{file} includes {header}, which comes after it")
                if header.with_suffix("") != file.with_suffix(""):
                    uses[file.with_suffix("")].add(header.with_suffix(""))
    if faults:
        sys.exit("\n".join(faults))
    TopologicalSorter(uses).prepare()


if __name__ == "__main__":
    main()
