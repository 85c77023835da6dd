"""What the docs and messages say to install, and builds where the system has no libraries."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from playprobe import PlayprobeError
from playprobe.agents import learning

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = ("cereal", "spdlog", "nlohmann_json", "dlpack", "SQLite3")
PROGRAM = """
#include <dlpack/dlpack.h>
#include <spdlog/version.h>
#include <sqlite3.h>
#include <cereal/version.hpp>
#include <nlohmann/json.hpp>
int main() { sqlite3* opened; return sqlite3_open(":memory:", &opened); }
"""


def test_nothing_tells_pip_to_find_playprobe_by_name():
    files = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("python/playprobe/**/*.py")]
    files += [
        *ROOT.glob("python/playprobe/commands/init/starters/*.yml"),
        *ROOT.glob("examples/*.*"),
    ]
    by_name = re.compile(r"""pip[ _]install[ (]['"]?playprobe\b|playprobe\[""")
    assert [file for file in files if by_name.search(file.read_text())] == []


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("cluster", "cluster/connection.py"),
        ("local-llm", "llm/local.py"),
        ("learning", "agents/learning.py"),
    ],
)
def test_a_message_asks_for_the_releases_that_the_project_does(name, file):
    groups = PROJECT["project"]["optional-dependencies"] | PROJECT["dependency-groups"]
    assert all(need in (ROOT / "python/playprobe" / file).read_text() for need in groups[name])


@pytest.mark.parametrize(
    ("record", "source"),
    [
        ({"url": "file:///a", "vcs_info": {"commit_id": "c0ffee"}}, "git+file:///a@c0ffee`"),
        ({"url": "file:///a", "dir_info": {"editable": True}}, "--editable file:///a`"),
        ({"url": "file:///a.whl", "archive_info": {}}, "SOURCE`, where"),
    ],
)
def test_missing_learners_give_the_command_that_builds_them(tmp_path, monkeypatch, record, source):
    info = tmp_path / "playprobe-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: playprobe\nVersion: 1\n")
    (info / "direct_url.json").write_text(json.dumps(record))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(learning._core, "__file__", str(tmp_path / "_core.so"))
    with pytest.raises(PlayprobeError, match="built without torch") as raised:
        learning.load_learning.__wrapped__()
    assert f"PLAYPROBE_TORCH_PYTHON={sys.executable} " in str(raised.value)
    assert f"--no-cache-dir {source}" in str(raised.value)


def cmake(*arguments, **variables):
    variables["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return subprocess.run(
        ["cmake", *map(str, arguments)],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def configure(folder, body, *options, **variables):
    """A project that has playprobe's dependencies, and finds none of the system's."""
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(probe CXX)\nset(SKBUILD 2)\n"
        f'include("{ROOT}/cmake/dependencies.cmake")\n{body}'
    )
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in PACKAGES]
    options += ("-GNinja", f"-DPython_EXECUTABLE={sys.executable}")
    options += ("-DFETCHCONTENT_FULLY_DISCONNECTED=ON",)
    return cmake("-S", folder, "-B", folder / "build", *hidden, *options, **variables)


def test_python_packages_and_sqlites_runtime_are_enough_to_build(tmp_path):
    (tmp_path / "main.cc").write_text(PROGRAM)
    libraries = " ".join(f"{name}::{name}" for name in PACKAGES[:-1])
    body = f"add_executable(main main.cc)\ntarget_link_libraries(main {libraries} SQLite::SQLite3)"
    made = configure(tmp_path, body, "-DCMAKE_CXX_FLAGS=-H")
    assert made.returncode == 0, made.stdout
    built = cmake("--build", tmp_path / "build")
    assert built.returncode == 0, built.stdout
    read = re.findall(r"^\. (.*)", built.stdout, re.MULTILINE)
    assert len(read) == 5 and not [file for file in read if file.startswith("/usr/include")]
    subprocess.run([tmp_path / "build/main"], check=True)


def test_a_fetched_librarys_own_cmake_files_are_not_run(tmp_path):
    (tmp_path / "old/include").mkdir(parents=True)
    (tmp_path / "old/include/old.h").touch()
    (tmp_path / "old/CMakeLists.txt").write_text('message(FATAL_ERROR "Too old for CMake 4")')
    body = "playprobe_headers(old old::old HEADER old.h WHEEL old URL old.tar.gz)"
    made = configure(tmp_path, body, f"-DFETCHCONTENT_SOURCE_DIR_OLD={tmp_path}/old")
    assert made.returncode == 0 and f"Using old from {tmp_path}/old/include" in made.stdout


def test_a_python_without_torch_is_refused_for_the_learners(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    body = f'include("{ROOT}/cmake/learning.cmake")'
    made = configure(tmp_path, body, PLAYPROBE_TORCH_PYTHON=str(tmp_path / "bare/bin/python"))
    assert made.returncode and "install torch first" in " ".join(made.stdout.split())


def test_our_declarations_of_sqlite_are_true_and_hold_all_that_is_called():
    ours = ROOT / "cmake/sqlite/sqlite3.h"
    sources = [*ROOT.glob("kg/**/*.h"), *ROOT.glob("kg/**/*.cc")]
    names = re.compile(r"\b(?:sqlite3|SQLITE)_\w+")
    used = {name for file in sources for name in names.findall(file.read_text())}
    assert used == set(names.findall(ours.read_text()))
    if not Path("/usr/include/sqlite3.h").is_file():
        pytest.skip("the real header is not installed")
    both = f'#include <sqlite3.h>\n#include "{ours}"\n'
    subprocess.run(
        ["c++", "-Werror", "-fsyntax-only", "-xc++", "-"], input=both.encode(), check=True
    )


def test_sources_include_fmt_as_any_spdlog_offers_it():
    layers = [
        "runtime",
        "instrumentation",
        "envs",
        "models",
        "agents",
        "kg",
        "verify",
        "python/bindings",
    ]
    texts = {file: file.read_text() for name in layers for file in (ROOT / name).rglob("*.cc")}
    assert [file for file, text in texts.items() if "<fmt/" in text] == []  # It may be bundled.
    joining = [file for file, text in texts.items() if "fmt::join" in text]
    assert [file for file in joining if "<spdlog/fmt/ranges.h>" not in texts[file]] == []
