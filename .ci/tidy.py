"""Runs clang-tidy on the given sources, but for those that have passed as they now are.

python .ci/tidy.py BUILD SOURCE...
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from platformdirs import user_cache_path

# Earlier releases also check the system's headers, in twice the time.
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-w", "--extra-arg=-fno-caret-diagnostics"]
ROOT = Path(__file__).resolve().parents[1]
PASSED = user_cache_path("playprobe-lint", ensure_exists=True)


def single_entries(build: Path) -> Iterator[dict[str, str]]:
    """How each source would be compiled alone, without its output. The build joins them."""
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        joined = file.parent.name == "Unity"
        flags = entry["command"].partition(" -o ")[0]
        for source in re.findall(r'#include "(.*)"', file.read_text()) if joined else [str(file)]:
            yield {**entry, "file": source, "command": f"{flags} {shlex.quote(source)}"}


def fingerprint(entry: dict[str, str], checker: bytes) -> str:
    """Of the flags, and of the source with every header that it reads."""
    listing = [*shlex.split(entry["command"]), "-M"]
    rule = subprocess.check_output(listing, cwd=entry["directory"], text=True)
    digest = hashlib.sha256(checker + entry["command"].replace(str(ROOT), "").encode())
    for file in shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(Path(entry["directory"], file).read_bytes())
    return digest.hexdigest()


def main() -> None:
    build, *sources = sys.argv[1:]
    commands = list(single_entries(Path(build)))
    database = Path(build, "tidy")
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(commands))
    entries = {Path(entry["file"]).resolve(): entry for entry in commands}
    version = subprocess.check_output([TIDY[0], "--version"])
    checker = version + str(TIDY).encode() + (ROOT / ".clang-tidy").read_bytes()

    def passes(source: str) -> bool:
        entry = entries.get(Path(source).resolve())
        mark = PASSED / fingerprint(entry, checker) if entry else None
        if mark and mark.exists():
            return True
        passed = subprocess.run([*TIDY, "-p", database, source]).returncode == 0
        if mark and passed:
            mark.touch()
        return passed

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit(not all(list(pool.map(passes, sources))))


if __name__ == "__main__":
    main()
