"""A CMake project of its own links the installed library."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[4]
BUILD = ROOT / "build" / "run"


@pytest.mark.skipif(not BUILD.is_dir(), reason="needs the build of ./run")
def test_a_program_compares_versions_without_python(tmp_path):
    prefix, own = tmp_path / "prefix", tmp_path / "build"
    for arguments in (
        ["--install", BUILD, "--component", "library", "--prefix", prefix],
        ["-S", ROOT / "examples" / "cpp_program", "-B", own, f"-DCMAKE_PREFIX_PATH={prefix}"],
        ["--build", own],
    ):
        subprocess.run(["cmake", *arguments], check=True)
    same, other = (
        subprocess.run([own / "compare_versions", "1", new], capture_output=True, text=True)
        for new in "12"
    )
    assert (same.returncode, same.stdout) == (0, "")
    assert other.returncode == 1 and other.stdout
