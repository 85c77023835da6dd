"""Each worker has a private copy and home, which can be wiped and are deleted in the end."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_game_that_saves_everywhere_touches_nothing_of_the_users(
    write, write_game, play, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(write(tmp_path / "home/save", "mine").parent))
    write_game("v/game.py", "import tempfile, platformdirs\nfrom rules import GOLD")
    write("v/rules.py", "GOLD = 1")
    Path("v/inner").symlink_to(write("v/save", "mine"))
    Path("v/outer").symlink_to(write("shared/save", "mine"))
    Path("v/folder").symlink_to("../shared")
    before = contents(tmp_path)
    places = ["Path('save')", "Path('inner')", "Path('outer')", "Path('folder/save')"]
    fresh = ["Path.home()", "platformdirs.user_cache_path()", "Path(tempfile.gettempdir())"]
    with open_subjects("game.py", ["v"]) as (subject,):
        reads = [f"{place}.read_text()" for place in places]
        writes = [f"{place}.write_text('x')" for place in places]
        play(subject, *writes, *(f"({folder} / 'save').write_text('x')" for folder in fresh))
        assert play(subject, *reads)["said"] == ["mine"] * 4
    assert contents(tmp_path) == before


def test_a_copy_leaves_out_what_is_no_part_of_the_game(write, write_game):
    write_game("game.py", "GOLD = 1")
    for path in (".git/HEAD", "env/pyvenv.cfg", "a/__pycache__/x.pyc", "b/CACHEDIR.TAG", "out/x"):
        write(path)
    Path("up").symlink_to("..")
    Path("dead").symlink_to("/nowhere")
    os.mkfifo("pipe")
    with open_subjects("game.py", ["."], exclude=[Path("out")]) as (subject,):
        assert sorted(path.name for path in subject.launch().cwd.rglob("*")) == ["a", "game.py"]


def test_an_edit_during_the_run_does_not_reach_later_workers(write_game, play):
    write_game("game.py", "GOLD = 1")
    with open_subjects("game.py", ["."]) as (subject,):
        write_game("game.py", "GOLD = 2")
        assert play(subject)["facts"]["gold"] == 1


def test_a_version_past_the_size_limit_is_refused(write, write_game):
    write_game("game.py", "GOLD = 1")
    os.truncate(write("film.mp4"), 2 << 30)
    with pytest.raises(PlayprobeError, match="1,024 MB"), open_subjects("game.py", ["."]):
        pass


def test_workspaces_are_separate_and_all_deleted(write_game):
    write_game("game.py", "GOLD = 1")
    with open_subjects("game.py", ["."]) as (subject,), ThreadPoolExecutor(4) as pool:
        launches = list(pool.map(lambda _: subject.launch(), range(8)))
        assert len({(launch.cwd, launch.env["HOME"], launch.log) for launch in launches}) == 8
        launches[0].discard()
        assert [launch.cwd.exists() for launch in launches] == [False] + [True] * 7
        (launches[1].cwd / "locked" / "deep").mkdir(parents=True)
        (launches[1].cwd / "locked").chmod(0)
    assert not launches[0].log.parents[1].exists()


def test_workers_agree_on_hashes_and_start_light(write_game, play):
    write_game("game.py", "GOLD = hash('gold')")
    with open_subjects("game.py", [None]) as (subject,):
        first, second = play(subject), play(subject)
    assert first["facts"] == second["facts"]
    assert first["early"] == []


@pytest.mark.parametrize(
    "damage",
    [
        "Path('new').write_text('x'), (Path.home() / 'new').mkdir()",
        "Path('data/level').write_text('b'), (Path.home() / 'made').write_text('b')",
        "shutil.rmtree('data'), shutil.rmtree(Path.home())",
        "shutil.rmtree('data'), os.symlink(Path.home(), 'data')",
        "os.remove('data/level'), os.makedirs('data/level/deep')",
        "os.remove('link'), os.symlink('game.py', 'link')",
        "os.chmod('data/level', 0o400), os.chmod('data', 0)",
    ],
)
def test_a_wipe_restores_the_workspace_as_it_was_after_the_import(write, write_game, play, damage):
    head = """import shutil
GOLD = (Path.home() / 'made').write_text('a')
def look():
    paths = sorted([*Path().rglob('*'), *Path.home().rglob('*')])
    return [(str(p), p.is_file() and (p.read_text(), p.stat().st_mode)) for p in paths]
"""
    write_game("game.py", head)
    Path("link").symlink_to(write("data/level", "a"))
    with open_subjects("game.py", ["."]) as (subject,):
        said = play(subject, "look()", damage, "WIPE", "look()", damage, "WIPE", "look()")["said"]
    assert said[0] == said[3] == said[6]
