"""Which GAME file each version plays, and what is played when no version is named."""

from pathlib import Path

import pytest

from playprobe.engines.locating import implied
from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.copying import Limit


@pytest.fixture
def two_copies(write_game):
    write_game("old/game.py", "GOLD = 1")
    write_game("new/game.py", "GOLD = 2")


@pytest.mark.parametrize("game", ["game.py", "new/game.py", "./old/game.py", "{}/new/game.py"])
def test_each_version_plays_its_own_copy(two_copies, gold, project, game):
    assert gold(game.format(project), "old", "new") == [1, 2]


def test_a_scenario_that_names_the_new_file_plays_the_old_one_at_old(two_copies, gold, project):
    with open_subjects("game.py", ["old", Path("new")]) as (old, new):
        assert (old.version, new.version) == ("old", "new")
        assert old.game == new.game == str(project / "new" / "game.py")
    assert gold(new.game, "old") == [1]


def test_a_version_inside_the_other_is_no_part_of_it(write_game, gold):
    write_game("backup/game.py", "GOLD = 1")
    write_game("game.py", "GOLD = 2")
    assert gold("game.py", "backup", ".") == [1, 2]
    assert gold("backup/game.py", "backup", ".") == [1, 2]


def test_a_folder_may_be_compared_with_itself(two_copies, gold):
    assert gold("game.py", "new", "./new/") == [2, 2]


def test_a_copy_that_does_not_parse_is_an_error_and_not_replaced(two_copies, write, gold):
    write("old/game.py", "class Game(:")
    with pytest.raises(PlayprobeError, match="SyntaxError"):
        gold("new/game.py", "old")


@pytest.mark.parametrize(
    ("adapter", "head", "module"),
    [
        ("game.py", "from game import GOLD", "game.py"),
        ("cave/game.py", "import cave; GOLD = cave.game.GOLD", "cave/game.py"),
        ("cave.py", "from cave.game import GOLD", "cave/game.py"),
    ],
)
def test_an_adapter_named_like_the_game_stays_the_adapter(
    write, write_game, gold, adapter, head, module
):
    for number in (1, 2):
        write(f"v{number}/{module}", f"GOLD = {number}\nclass Game: pass")
        write(f"v{number}/cave/__init__.py", "from . import game")
    assert gold(write_game(f"adapters/{adapter}", head), "v1", "v2") == [1, 2]


def test_a_version_from_before_the_adapter_borrows_it(write, write_game, gold):
    write("old/play/rules.py", "GOLD = 1")
    write("new/play/rules.py", "GOLD = 2")
    write_game("new/play/adapter.py", "from rules import GOLD")
    said = []
    assert gold("new/play/adapter.py", "old", "new", say=said.append) == [1, 2]
    assert "old has no adapter.py of its own" in said[0]


def test_a_game_file_inside_a_package_keeps_its_neighbours_to_itself(write, write_game, gold):
    for number in (1, 2):
        write(f"v{number}/src/cave/__init__.py")
        write(f"v{number}/src/cave/random.py", f"GOLD = {number}")
        head = "from random import shuffle\nfrom cave.random import GOLD"
        write_game(f"v{number}/src/cave/game.py", head)
    assert gold("v2/src/cave/game.py", "v1", "v2", None) == [1, 2, 2]


def test_search_folders_come_before_the_working_folder(write_game, gold):
    write_game("game.py", "GOLD = 1")
    write_game("scenarios/game.py", "GOLD = 2")
    assert gold("game.py", None, search=[Path("scenarios")]) == [2]
    assert gold("game.py", None, search=[Path("elsewhere")]) == [1]


def test_with_no_version_the_project_above_the_adapter_is_found(write, write_game, gold):
    write("cave/__init__.py", "GOLD = 3")
    assert gold(write_game("tools/adapter.py", "from cave import GOLD"), None) == [3]


def test_with_no_version_imported_packages_count_as_the_game(write_game, play):
    write_game("pluggy.py", "import json, numpy, pluggy; GOLD = hasattr(pluggy, 'HookimplMarker')")
    with open_subjects("pluggy.py", [None]) as (subject,):
        seen = play(subject)
    assert seen["facts"]["gold"] == 1
    assert [Path(root).name for root in seen["roots"]] == ["game", "pluggy"]


@pytest.mark.parametrize("why", ["home", "size"])
def test_from_a_crowded_folder_only_what_the_game_names_is_copied(
    write, write_game, play, project, monkeypatch, why
):
    write_game("game.py", "from rules import GOLD")
    write("rules.py", "GOLD = int(open('levels/1.txt').read())")
    write("levels/1.txt", "4")
    write("taxes.pdf")
    if why == "home":
        monkeypatch.setenv("HOME", str(project))
    else:
        monkeypatch.setattr(implied, "_WHOLE_FOLDER_LIMIT", Limit(files=3))
    said = []
    with open_subjects("game.py", [None], say=said.append) as (subject,):
        seen = play(subject, "sorted(os.listdir())")
    assert (seen["facts"]["gold"], seen["said"]) == (4, [["game.py", "levels", "rules.py"]])
    assert "--at FOLDER" in said[0]


@pytest.mark.parametrize(
    ("game", "version", "message"),
    [
        ("gone.py", "old", "no GAME file gone.py in old, the working folder"),
        ("gone.py", None, "no GAME file gone.py"),
        ("game.py", "v3", "'v3' is not a folder.*git:REF"),
        ("game.py", "", "'' is not a folder"),
        ("game.py", "old/game.py", "is a file"),
        ("kichen", None, "did you mean kitchen"),
        ("libgame.so", None, "there is no libgame.so"),
        ("exec: ", None, "needs a command"),
        ("exec:node 'game.js", None, "cannot read the command"),
        ("old", None, "is a folder with no game.yaml"),
        ("olden", None, r"GAME is a built-in \(kitchen.*gym:ID.*exec:COMMAND"),
        ("gym:", None, "neither gym:ID nor"),
        ("kitchen", "99", "99"),
        (object(), None, "pass its class"),
    ],
)
def test_what_cannot_be_played_is_refused_before_any_worker(two_copies, game, version, message):
    with pytest.raises(PlayprobeError, match=message), open_subjects(game, [version]):
        pass


def test_a_whole_game_in_one_file_cannot_stand_in_for_a_version_that_lacks_it(
    write, write_game, gold
):
    write("old/rules.py")
    write_game("new/game.py", "GOLD = 2")
    with pytest.raises(PlayprobeError, match="nothing was loaded from version old"):
        gold("game.py", "old", "new")
