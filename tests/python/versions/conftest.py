"""Small projects on disk, and a way to play their subjects in real processes."""

import json
import subprocess
from pathlib import Path

import pytest

from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError

PROBE = Path(__file__).with_name("probe.py")

# Its actions are Python expressions, so a test can look around inside the worker.
GAME = """\
import json, os, sys
from pathlib import Path
{head}
class Game:
    actions = ["0"]
    free_text = True
    def reset(self, seed): pass
    def step(self, action): return json.dumps(eval(action))
    def facts(self): return {{"gold": GOLD}}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """The working folder. The user's cache and git settings are the test's own."""
    folder = tmp_path.resolve() / "my project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    (tmp_path / "gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")
    return folder


@pytest.fixture
def write():
    def write(path, text=""):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
        return Path(path).absolute()

    return write


@pytest.fixture
def write_game(write):
    """Writes a game whose one fact is the GOLD that `head` defines or imports."""
    return lambda path, head: write(path, GAME.format(head=head))


@pytest.fixture
def play():
    def play(subject, *actions):
        launch = subject.launch()
        python, *flags, _, _, plan = launch.argv
        command = [python, *flags, PROBE, plan, *actions]
        done = subprocess.run(command, env=launch.env, cwd=launch.cwd, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        seen = json.loads(done.stdout.splitlines()[-1])
        if "error" in seen:
            raise PlayprobeError(seen["error"])
        return seen

    return play


@pytest.fixture
def gold(play):
    """The gold that each version shows."""

    def gold(game, *versions, **options):
        with open_subjects(game, versions, **options) as subjects:
            return [play(subject)["facts"]["gold"] for subject in subjects]

    return gold
