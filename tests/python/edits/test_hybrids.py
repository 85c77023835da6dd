"""Hybrids of each kind of game, played in real processes."""

import json
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError
from playprobe.installation import kit_files
from playprobe.options.story_folders import BUILT_IN, GAME_FILE, builtin_stories
from playprobe.versions.hybrids import Update
from playprobe.versions.workspace.setup import Setup

PROBE = Path(__file__).parents[1] / "versions/probe.py"
GAME = """\
{head}
class Game:
    actions = ["wait"]
    def reset(self, seed): pass
    def step(self, action): pass
    def facts(self): return {{"gold": GOLD, "wood": WOOD}}
"""
C_GAME = """\
#include <playprobe.h>
static int gold, wood;
void playprobe_actions(playprobe_out* out) {{ playprobe_name(out, "wait"); }}
void playprobe_reset(uint32_t seed) {{
  gold = {};
  wood = {};
}}
const char* playprobe_step(int index, const char* action) {{ return NULL; }}
void playprobe_facts(playprobe_out* out) {{
  playprobe_int(out, "gold", gold);
  playprobe_int(out, "wood", wood);
}}
"""
needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")


@pytest.fixture(autouse=True)
def private(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    (tmp_path / "gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")


def game(gold, wood):
    return GAME.format(head=f"GOLD = {gold}\nWOOD = {wood}")


def stock(subject):
    launch = subject.launch()
    python, *flags, _, _, plan = launch.argv
    command = [python, *flags, PROBE, plan]
    done = subprocess.run(command, env=launch.env, cwd=launch.cwd, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    seen = json.loads(done.stdout.splitlines()[-1])
    assert "error" not in seen, seen["error"]
    return seen["facts"]["gold"], seen["facts"]["wood"]


def compile_in(folder):
    command = f"gcc game.c {kit_files.flags('gcc', 'exact')} -o libgame.so"
    subprocess.run(command, shell=True, cwd=folder, check=True)


def test_a_hybrid_plays_with_some_edits_undone_and_leaves_the_new_version_alone(versions):
    with open_subjects("game.py", versions(game(1, 2), game(10, 20))) as (old, new):
        update = Update(old, new)
        assert [stock(update.hybrid(u)) for u in ([0], [1], [0, 1])] == [(1, 20), (10, 2), (1, 2)]
        assert update.hybrid([]) is new
        assert stock(new) == (10, 20)
        with ThreadPoolExecutor(4) as pool:
            assert len(set(pool.map(Update(old, new).hybrid, [[0]] * 8))) == 1


def test_undoing_an_added_package_leaves_no_folder_to_import(versions):
    files = {"game.py": game(1, 2), "extra/__init__.py": "", "README.md": "new"}
    with open_subjects("game.py", versions(game(1, 2), files)) as subjects:
        update = Update(*subjects)
        assert [edit.is_play for edit in update.edits] == [False, True]
        assert [each.name for each in update.hybrid([0, 1]).files.iterdir()] == ["game.py"]


def test_a_built_in_game_has_one_opaque_edit():
    with open_subjects("blockworld", [1, 2, 2]) as (old, new, same):
        update = Update(old, new)
        assert [(edit.text, edit.opaque) for edit in update.edits] == [("version 1 became 2", True)]
        assert update.hybrid([0]) is old
        assert Update(new, same).edits == []


def test_a_story_is_split_by_key():
    for name in ("old", "new"):
        shutil.copytree(BUILT_IN / builtin_stories()[0], name)
    with Path("new", GAME_FILE).open("a") as file:
        file.write("\nmood: grim\n")
    with open_subjects("new", ["old", "new"]) as (old, new):
        update = Update(old, new)
        assert [edit.place for edit in update.edits] == ["mood"]
        assert "grim" not in (update.hybrid([0]).story / GAME_FILE).read_text()


@needs_gcc
def test_a_library_is_rebuilt_and_its_stale_binaries_are_no_edits(versions):
    folders = versions(C_GAME.format(1, 2), C_GAME.format(10, 20), "game.c")
    for folder in folders:
        compile_in(folder)
    setup = Setup(build=f"gcc game.c {kit_files.flags('gcc', 'exact')} -o libgame.so")
    with open_subjects("libgame.so", folders, setup=setup) as subjects:
        update = Update(*subjects)
        assert [edit.runs for edit in update.edits] == [{"game.c": {5}}, {"game.c": {6}}]
        assert stock(update.hybrid([1])) == (10, 2)
        assert 5 in update.hybrid([1]).library_lines["game.c"]


@needs_gcc
def test_a_hybrid_that_does_not_build_says_so(versions):
    checked = '#define A {0}\n#define B {0}\n_Static_assert(A == B, "");\n' + C_GAME
    folders = versions(
        checked.replace("{}", "{0}").format(1), checked.replace("{}", "1").format(2), "game.c"
    )
    setup = Setup(build=f"gcc game.c {kit_files.flags('gcc', 'exact')} -o libgame.so")
    with open_subjects("libgame.so", folders, setup=setup) as subjects:
        update = Update(*subjects)
        with pytest.raises(PlayprobeError, match="did not build"):
            update.hybrid([0])


@needs_gcc
def test_with_no_build_a_binary_and_its_sources_are_one_edit(versions):
    sides = [{"game.c": C_GAME.format(n, n), "rules.json": f'{{"hp": {n}}}'} for n in (1, 2)]
    folders = versions(*sides)
    for folder in folders:
        compile_in(folder)
    with open_subjects("libgame.so", folders) as subjects:
        update = Update(*subjects)
        binary, data = update.edits
        assert (binary.opaque, binary.runs) == (True, {"game.c": {5, 6}})
        assert data.text == "hp: 1 became 2"
        assert [stock(update.hybrid([at])) for at in (0, 1)] == [(1, 1), (2, 2)]
        assert all("game.c" in update.hybrid([at]).library_lines for at in (0, 1))


def test_other_dependencies_are_an_edit_and_metadata_is_none(tmp_path, monkeypatch):
    def wheel(name, version, code, metadata=""):
        info = f"{name}-{version}.dist-info"
        with zipfile.ZipFile(f"{name}-{version}-py3-none-any.whl", "w") as file:
            file.writestr(f"{name}/__init__.py", code)
            head = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
            file.writestr(f"{info}/METADATA", head + metadata)
            file.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            file.writestr(f"{info}/RECORD", "")

    for n in (1, 2):
        wheel("mint", n, f"GOLD = {n}")
        wheel("cave", n, f"from mint import GOLD\nWOOD = {n}", f"Requires-Dist: mint=={n}\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    Path("adapter.py").write_text(GAME.format(head="from cave import GOLD, WOOD"))
    with open_subjects("adapter.py", ["pip:cave==1", "pip:cave==2"]) as subjects:
        update = Update(*subjects)
        texts = [edit.text for edit in update.edits]
        assert texts == ["dependencies: mint 1 became 2", "`WOOD = 1` became `WOOD = 2`"]
        assert [stock(update.hybrid([at])) for at in (0, 1)] == [(1, 2), (2, 1)]


def test_each_edit_has_its_commit_unless_it_is_uncommitted(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")

    def git(*words):
        return subprocess.run(["git", *words], check=True, capture_output=True, text=True).stdout

    def commit(head):
        Path("game.py").write_text(GAME.format(head=head))
        git("add", ".")
        git("commit", "-m", "change")
        return git("rev-parse", "HEAD").strip()

    git("init")
    first = commit("A = [0]\nGOLD = 1\nB = {}\nWOOD = 1")
    removal = commit("GOLD = 1\nB = {}\nWOOD = 1")
    Path("art.bin").write_bytes(b"\0")
    change = commit("GOLD = 2\nB = {}\nWOOD = 1")
    later = commit("GOLD = 2\nWOOD = 1")
    Path("game.py").write_text(game(2, 5))
    for new, rest in (("git:HEAD", []), (".", [""])):
        with open_subjects("game.py", [f"git:{first}", new]) as subjects:
            commits = [edit.commit for edit in Update(*subjects).edits]
        assert commits == [change, removal, change, later, *rest]
