"""A version wins over other copies of the game where it can. Where it cannot, that is an error."""

import pytest

from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError

# How an editable install's import hook works: ahead of the import path, by a table of files.
FINDER = """\
import importlib.util, sys
class Finder:
    def find_spec(self, name, path=None, target=None):
        if name in {files!r}:
            return importlib.util.spec_from_file_location(name, {files!r}[name])
sys.meta_path.insert(0, Finder())
"""


@pytest.fixture(autouse=True)
def versions(write, write_game):
    for name, amount in (("old", 1), ("new", 2)):
        write(f"{name}/cave/__init__.py", "from cave.rules import GOLD")
        write(f"{name}/cave/rules.py", f"GOLD = {amount}")
    write_game("adapter.py", "from cave import GOLD")


@pytest.fixture
def at_start(write, monkeypatch, tmp_path):
    """Runs code as every interpreter starts, as a .pth file does."""

    def at_start(code):
        monkeypatch.setenv(
            "PYTHONPATH", str(write(tmp_path / "site/sitecustomize.py", code).parent)
        )

    return at_start


def test_the_origin_is_told_in_the_users_terms(play):
    with open_subjects("adapter.py", ["old"]) as (old,):
        assert play(old)["origin"] == "cave in old"


def test_a_version_wins_over_an_editable_installs_finder(at_start, gold, project):
    files = {
        "cave": f"{project}/new/cave/__init__.py",
        "cave.rules": f"{project}/new/cave/rules.py",
    }
    at_start(FINDER.format(files=files))
    assert gold("adapter.py", "old", "new") == [1, 2]


def test_a_version_wins_over_a_module_imported_at_start(at_start, gold, project):
    at_start(f"import sys; sys.path.insert(0, {str(project / 'new')!r}); import cave")
    assert gold("adapter.py", "old", "new") == [1, 2]


def test_the_users_import_path_shows_where_each_version_keeps_its_code(
    write, write_game, gold, monkeypatch
):
    write("old/lib/rules.py", "GOLD = 1")
    write("new/lib/rules.py", "GOLD = 2")
    write_game("adapter.py", "from rules import GOLD")
    monkeypatch.setenv("PYTHONPATH", "new/lib")
    assert gold("adapter.py", "old", "new") == [1, 2]


def test_a_games_module_may_be_named_like_one_that_the_worker_uses(write, write_game, gold):
    write("old/pickle.py", "GOLD = 7")
    assert gold(write_game("jar.py", "from pickle import GOLD"), "old") == [7]


def test_an_adapter_that_edits_the_path_is_caught(write_game, gold, project):
    write_game("adapter.py", f"sys.path.insert(0, {str(project / 'new')!r})\nfrom cave import GOLD")
    with pytest.raises(PlayprobeError, match=r"old has the module cave.*/new/cave/.*sys\.path"):
        gold("adapter.py", "old")


def test_a_module_that_only_the_other_version_has_is_caught(write, write_game, gold):
    write("new/shop.py")
    write_game("new/adapter.py", "import shop\nfrom cave import GOLD")
    with pytest.raises(PlayprobeError, match=r"old would be played with the module shop from"):
        gold("new/adapter.py", "old", "new")


def test_an_outside_adapter_may_have_modules_of_its_own(write, write_game, gold):
    write("new/tools/shim.py")
    write_game("new/tools/adapter.py", "import shim\nfrom cave import GOLD")
    assert gold("new/tools/adapter.py", "old", "new") == [1, 2]


def test_a_version_that_does_not_hold_the_game_is_caught(write, write_game, gold):
    write("empty/README")
    write("installed/cave.py", "GOLD = 9")
    adapter = write_game("installed/adapter.py", "from cave import GOLD")
    with pytest.raises(PlayprobeError, match="nothing was loaded from version empty"):
        gold(adapter, "empty")


def test_a_virtual_environment_inside_the_project_is_not_the_project(
    write, write_game, gold, monkeypatch
):
    write("new/env/pyvenv.cfg")
    monkeypatch.setenv("PYTHONPATH", str(write("new/env/lib/site-packages/dice.py").parent))
    write_game("adapter.py", "import dice\nfrom cave import GOLD")
    assert gold("adapter.py", "old", "new") == [1, 2]


def test_a_package_deep_in_the_version_wins_over_an_installed_copy(
    write, write_game, gold, project, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(write("site-packages/cave.py", "GOLD = 9").parent))
    for name in ("old", "new"):
        write_game(f"{name}/adapter.py", "from cave import GOLD")
        (project / name / "lib").mkdir()
        (project / name / "cave").rename(project / name / "lib" / "cave")
    assert gold("adapter.py", "old", "new") == [1, 2]


def test_two_copies_of_a_package_are_refused_unless_the_import_path_has_one(
    write, gold, write_game, project, monkeypatch
):
    write_game("new/adapter.py", "from mine import GOLD")
    write("new/backup/mine/__init__.py", "GOLD = 7")
    write("new/lib/mine/__init__.py", "GOLD = 8")
    with pytest.raises(PlayprobeError, match="more than one folder of new: backup, lib"):
        gold("adapter.py", "new")
    monkeypatch.syspath_prepend(project / "new/lib")
    assert gold("adapter.py", "new") == [8]
