"""Versions named `git:REF`."""

import subprocess
from pathlib import Path

import pytest

from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def commit(tag):
    git("add", "-A")
    git("commit", "-m", tag)
    git("tag", "-a", "-m", tag, tag)


@pytest.fixture
def repository(write, write_game):
    """A game in a subfolder, with 1 gold at v1, 2 at v2 and 3 in the work tree."""
    git("init")
    write(".gitattributes", "*.txt export-ignore")
    write_game("cave/tools/adapter.py", "from rules import GOLD")
    write("cave/rules.py", "GOLD = int(open(__file__.replace('rules.py', 'gold.txt')).read())")
    for amount in (1, 2):
        write("cave/gold.txt", str(amount))
        commit(f"v{amount}")
    write("cave/gold.txt", "3")
    git("add", "-A")


def test_commits_are_played_and_the_repository_is_untouched(repository, gold, project):
    def everything():
        return {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}

    before = everything()
    assert gold("cave/tools/adapter.py", "git:v1", "git:HEAD", "git::/v1", ".") == [1, 2, 1, 3]
    assert everything() == before


def test_from_a_subfolder_like_is_compared_with_like(repository, play, monkeypatch):
    monkeypatch.chdir("cave")
    with open_subjects("tools/adapter.py", ["git:v1", "."]) as subjects:
        old, new = (play(subject, "sorted(os.listdir())") for subject in subjects)
    assert (old["facts"]["gold"], new["facts"]["gold"]) == (1, 3)
    assert old["said"] == new["said"] == [["gold.txt", "rules.py", "tools"]]
    assert old["origin"] == "tools/adapter.py in git:v1"


def test_two_commits_are_played_from_the_callers_subfolder(repository, play, monkeypatch):
    monkeypatch.chdir("cave")
    with open_subjects("tools/adapter.py", ["git:v1", "git:v2"]) as subjects:
        assert [play(s, "open('gold.txt').read()")["said"] for s in subjects] == [["1"], ["2"]]


def test_the_repository_is_that_of_the_game_file(repository, gold, project, monkeypatch):
    monkeypatch.chdir(project.parent)
    assert gold(project / "cave/tools/adapter.py", "git:v1") == [1]


def test_an_outside_adapter_uses_the_working_folders_repository(repository, write_game, gold):
    assert gold(write_game("../a.py", "from rules import GOLD"), "git:v1", "cave") == [1, 3]


def test_inside_a_commit_hook_the_index_is_left_alone(repository, gold, project, monkeypatch):
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    index = Path(".git/index").read_bytes()
    assert gold("cave/tools/adapter.py", "git:v1") == [1]
    assert Path(".git/index").read_bytes() == index


def test_a_link_to_another_part_of_the_repository_is_followed_in_the_commit(
    repository, write, gold
):
    Path("cave/gold.txt").unlink()
    Path("cave/gold.txt").symlink_to("../shared/gold")
    write("shared/gold", "4")
    commit("v4")
    write("shared/gold", "5")
    assert gold("cave/tools/adapter.py", "git:v4", "cave") == [4, 5]


def test_a_submodule_is_played_at_its_recorded_commit(write, write_game, gold):
    git("init")
    git("init", "engine")
    write_game("game.py", "from engine.rules import GOLD")
    for amount in (1, 2):
        write("engine/rules.py", f"GOLD = {amount}")
        git("-C", "engine", "add", "-A")
        git("-C", "engine", "commit", "-m", "rules")
        commit(f"v{amount}")
    assert gold("game.py", "git:v1", ".") == [1, 2]


@pytest.mark.parametrize("ref", ["v9", "", "--all", "HEAD:cave", "v1..v2"])
def test_an_unknown_ref_lists_some_that_exist(repository, gold, ref):
    with pytest.raises(PlayprobeError, match=r"no such commit.*v1"):
        gold("cave/tools/adapter.py", f"git:{ref}")


def test_outside_a_repository_git_versions_are_refused(write_game, gold):
    with pytest.raises(PlayprobeError, match="needs a repository"):
        gold(write_game("game.py", "GOLD = 1"), "git:HEAD")


def test_an_adapter_may_live_in_another_repository(repository, write_game, gold):
    adapter = write_game("../adapters/a.py", "from rules import GOLD")
    git("-C", "../adapters", "init")
    git("-C", "../adapters", "commit", "--allow-empty", "-m", "start")
    assert gold(adapter, "git:HEAD", "cave") == [2, 3]


@pytest.mark.parametrize("place", [".gitattributes", "cave/.gitattributes"])
def test_attributes_are_the_commits_and_not_the_work_trees(repository, write, place):
    write("cave/a.txt", "a\n"), write("cave/b.txt", "b\n")
    write(place, "a.txt text eol=crlf")
    commit("v3")
    write(place, "b.txt text eol=crlf")
    with open_subjects("cave/tools/adapter.py", ["git:v3", "cave"]) as (old, _):
        assert [(old.files / name).read_bytes() for name in ("a.txt", "b.txt")] == [
            b"a\r\n",
            b"b\n",
        ]


def test_a_filter_finds_its_script_in_the_work_tree(repository, write):
    write("cave/tools/shout.sh", "#!/bin/sh\ntr a-z A-Z").chmod(0o755)
    write("cave/.gitattributes", "a.txt filter=shout")
    write("cave/a.txt", "hello")
    commit("v3")
    git("config", "filter.shout.smudge", "./cave/tools/shout.sh")
    with open_subjects("cave/tools/adapter.py", ["git:v3", "cave"]) as (old, _):
        assert (old.files / "a.txt").read_text().strip() == "HELLO"


def test_a_changed_folder_beside_the_version_stops_the_run(
    repository, write, gold, project, monkeypatch
):
    write("engine/bonus.py", "BONUS = 10")
    write("cave/rules.py", "from bonus import BONUS as GOLD")
    commit("v3")
    Path("engine/bonus.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(project / "engine"))
    assert gold("cave/tools/adapter.py", "git:v3", "cave") == [10, 10]
    write("engine/bonus.py", "BONUS = 200")
    with pytest.raises(PlayprobeError, match=r"engine/bonus\.py, which lies outside its folder"):
        gold("cave/tools/adapter.py", "git:v3", "cave")
    assert gold("cave/tools/adapter.py", "git:v3", ".") == [10, 200]
