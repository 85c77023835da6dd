"""What a worker needs to load a library that was built with a sanitizer, and to die of a report."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.environment import inherited

# playprobe puts the names to the frames itself.
_OPTIONS = {
    "ASAN_OPTIONS": "abort_on_error=1:symbolize=0:detect_leaks=0:print_legend=0",
    "UBSAN_OPTIONS": "abort_on_error=1:symbolize=0:halt_on_error=1",
}


def process_variables() -> dict[str, str]:
    """A program of its own can name its frames."""
    return _after_the_users({"UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1"})


def _after_the_users(options: dict[str, str]) -> dict[str, str]:
    return {name: f"{os.environ.get(name, '')}:{ours}" for name, ours in options.items()}


def variables(library: Path) -> dict[str, str]:
    content = library.read_bytes()
    address, undefined = b"\0__asan_init\0" in content, b"\0__ubsan_handle_" in content
    if not address and not undefined:
        return {}
    options = _after_the_users(_OPTIONS)
    if not address and b"\0libubsan.so" in content:
        return options
    gnu = re.search(rb"\0(libasan\.so\.\d+)\0", content)
    runtime = gnu[1].decode() if gnu else _clang_runtime("asan" if address else "ubsan_standalone")
    # The runtime has to come first, and find the C++ library there to see exceptions.
    return options | {"LD_PRELOAD": f"{runtime} libstdc++.so.6"}


def _clang_runtime(name: str) -> str:
    compiler = os.environ.get("CC", "")
    clang = shutil.which(compiler if "clang" in compiler else "clang")
    for file in (f"libclang_rt.{name}-x86_64.so", f"libclang_rt.{name}.so") if clang else ():
        asked = subprocess.run(
            [str(clang), f"-print-file-name={file}"], capture_output=True, env=inherited()
        )
        if Path(path := os.fsdecode(asked.stdout.strip())).is_absolute():
            return path
    raise PlayprobeError(
        f"the library needs Clang's {name} runtime, which was not found: install it "
        "(libclang-rt-dev), and name that Clang in the variable CC"
    )
