"""What git ignores is no edit and stays on this machine, and no child gets the LLM's key."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import playprobe
from playprobe.cluster import parcel
from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.setup import Setup

GAME = """\
import os
DAMAGE = int(open("local.cfg").read()) if {} else 3
class Game:
    actions = ["fight"]
    def reset(self, seed): self.hp = 10
    def step(self, action): self.hp -= DAMAGE
    def facts(self): return {{"hp": self.hp, "done": self.hp <= 0}}
"""
OPTIONAL = GAME.format('os.path.exists("local.cfg")')


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def commit():
    git("add", "-A")
    git("commit", "-m", "work")


def check(game="game.py", **options):
    return playprobe.check(game, "git:HEAD", ".", steps=200, jobs=1, html=False, **options)


def sent(game, *versions, **options):
    with open_subjects(game, versions, **options) as subjects:
        content = parcel.pack(subjects)
    assert b"hunter2" not in content
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        return {Path(each.name).name for each in archive if each.isfile()} - {"manifest.json"}


@pytest.fixture(autouse=True)
def repository(write):
    git("init")
    write(".gitignore", "local.cfg\n/made/\n*.key\n")
    write("game.py", OPTIONAL)
    write("levels.txt", "1")
    commit()
    write("local.cfg", "1")


def test_an_ignored_file_is_no_edit_and_the_report_names_it():
    report = check()
    assert (report.status, report.edits) == (0, [])
    assert any("local.cfg, which git ignores" in notice for notice in report.notices)


def test_edits_and_untracked_files_beside_it_still_count(write):
    write("game.py", OPTIONAL.replace("else 3", "else __import__('fresh').DAMAGE"))
    write("fresh/__init__.py", "DAMAGE = 4")
    write("fresh/a.key")
    report = check()
    assert report.status == 1
    assert not any("a.key" in edit["file"] for edit in report.edits)


def test_an_ignored_file_that_may_be_made_from_an_edited_one_stops_the_run(write):
    os.utime(write("levels.txt", "2"), (1000, 1000))
    with pytest.raises(PlayprobeError, match=r"local.cfg.*never read levels.txt.*--build"):
        check()
    os.utime("local.cfg", (900, 900))
    assert check().status == 0


def test_so_does_one_that_the_game_would_find_by_listing_its_folder(write):
    write("game.py", OPTIONAL.replace("else 3", "else len(os.listdir('maps'))"))
    write("maps/a"), write("docs/a")
    commit()
    os.utime(write("levels.txt", "2"), (1000, 1000))
    os.utime("local.cfg", (900, 900))
    write("docs/b.key")
    assert check().status == 0
    write("maps/b.key")
    with pytest.raises(PlayprobeError, match=r"maps/b.key.*never read levels.txt"):
        check()


def test_a_game_that_needs_an_ignored_file_is_told_why_it_fails(write):
    write("game.py", GAME.format("True"))
    commit()
    with pytest.raises(PlayprobeError, match=r"without what git ignores, such as local.cfg"):
        check()


@pytest.mark.parametrize("word", ["made", "made/__main__.py", "'{here}/made'"])
def test_an_ignored_program_is_not_played_for_both_versions(write, project, word):
    write("made/__main__.py", 'print(\'{"playprobe": 1, "actions": ["a"]}\')')
    with pytest.raises(PlayprobeError, match="without what git ignores, such as made"):
        check(f"exec:{sys.executable} {word.replace('{here}', str(project))} .")


def test_a_file_that_the_commit_still_has_is_kept(write):
    git("add", "-f", "local.cfg")
    commit()
    git("rm", "--cached", "local.cfg")
    write("local.cfg", "2")
    assert check().status == 1


def test_folders_alone_keep_their_ignored_files(write, write_game, gold):
    for name, amount in (("old", "1"), ("made/new", "2")):
        write_game(f"{name}/game.py", "GOLD = int(open('local.cfg').read())")
        write(f"{name}/local.cfg", amount)
    assert gold("game.py", "old", "made/new") == [1, 2]
    git("add", "-f", "old")
    commit()
    assert gold("game.py", "git:HEAD", "old") == [1, 1]


@pytest.mark.parametrize("versions", [[None], ["."], ["git:HEAD", "."]])
def test_a_parcel_holds_nothing_that_git_ignores(write, versions):
    git("init", "engine")
    write("engine/.gitignore", "token")
    git("-C", "engine", "add", "-A")
    git("-C", "engine", "commit", "-m", "start")
    commit()
    for path in (".env", "made/deep/a", "fresh/b.key", "engine/token"):
        write(path, "hunter2")
    write("fresh/level")
    assert sent("game.py", *versions) == {".gitignore", "game.py", "levels.txt", "level"}


def test_nor_of_a_folder_that_git_does_not_track_or_beside_an_adapter(write, write_game):
    write("made/v/.gitignore", "token")
    write("made/v/rules.py", "GOLD = 1")
    write("tools/.gitignore", "keys.py")
    for path in ("made/v/token", "made/v/.env", "tools/keys.py"):
        write(path, "hunter2")
    write_game("tools/a.py", "from rules import GOLD")
    assert sent("tools/a.py", "made/v") == {".gitignore", "rules.py", "a.py"}


def test_a_parcel_holds_the_game_itself_and_what_its_build_made(write):
    write("made/run.sh"), write("made/data", "stale"), write("made/other", "hunter2")
    names = sent("exec:sh made/run.sh", ".", setup=Setup("echo 1 > made/data; touch made/more"))
    assert names == {".gitignore", "game.py", "levels.txt", "run.sh", "data", "more"}


def test_a_cluster_does_not_play_a_game_without_an_ignored_file_that_it_reads():
    with open_subjects("game.py", ["."]) as subjects:
        content = parcel.pack(subjects)
    core = playprobe._core
    with pytest.raises(PlayprobeError, match=r"needs local\.cfg"), parcel.unpacked(content) as far:
        core.play_fresh(far.subjects[0], core.Script(0, []), core.JobOptions(), core.Control())


def test_no_build_git_filter_or_pip_gets_the_llms_key(write, monkeypatch, tmp_path):
    monkeypatch.setenv("PLAYPROBE_LLM_KEY", "hunter2")
    monkeypatch.setenv("ORDINARY", "kept")
    write(".gitattributes", "levels.txt filter=show")
    commit()
    git("config", "filter.show.smudge", "env")
    with open_subjects("exec:sh levels.txt", ["git:HEAD"], setup=Setup("env > built")) as (one,):
        seen = [Path(one.plan.pristine, name).read_text() for name in ("levels.txt", "built")]
    python = write(tmp_path / "python", f"#!/bin/sh\nenv > '{tmp_path}/pip'; exit 1")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    with pytest.raises(PlayprobeError), open_subjects("game.py", ["pip:cave==1"]):
        pass
    seen.append((tmp_path / "pip").read_text())
    assert [("ORDINARY=kept" in each, "hunter2" in each) for each in seen] == [(True, False)] * 3


def test_a_version_in_an_ignored_folder_keeps_what_the_repository_ignores(write):
    write("made/.gitignore", "*")
    write("made/v1/game.py", OPTIONAL)
    write("made/v1/server.key", "hunter2")
    assert sent("game.py", "made/v1") == {"game.py"}
