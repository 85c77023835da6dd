"""A copy of the built-in story, a scripted model to tell it, and small text games."""

import shutil
import textwrap
from pathlib import Path

import pytest

from playprobe.options.story_folders import BUILT_IN

_AGENTS = {
    "You narrate": "narrator",
    "playing a text game": "player",
    "in a story. Reply": "character",
    "will remember": "memory",
    "numbered events": "judge",
    "the summary": "summariser",
}


class Teller:
    """`replies` holds for each agent a reply, or a function of the question and the handler."""

    def __init__(self, server):
        self.url, self.asked = server.url, []
        self.server = server
        server.script = [self.answer]
        self.replies = {
            "narrator": lambda *_: " ".join(f"fog{len(self.asked)}x{n}" for n in range(200)) + ".",
            "player": "I look at the water.",
            "character": "Aye, sorry.",
            "memory": {"memory": "Someone said sorry."},
            "judge": {"beats": [], "complete": False},
            "summariser": "The ferry is late.",
        }

    def answer(self, handler):
        messages = handler.server.requests[-1]["messages"]
        agent = next(name for mark, name in _AGENTS.items() if mark in messages[0]["content"])
        self.asked.append((agent, "\n".join(each["content"] for each in messages)))
        reply = self.replies[agent]
        handler.reply(reply(messages[-1]["content"], handler) if callable(reply) else reply)

    def hurry(self):
        """The narrator tells each beat as it is asked to, and the judge agrees to everything."""
        self.replies["narrator"] = lambda question, _: question.partition("Work this in: ")[2]
        self.replies["judge"] = {"beats": [1], "complete": True}

    def questions(self, agent):
        return [text for name, text in self.asked if name == agent]


@pytest.fixture
def teller(server):
    return Teller(server)


@pytest.fixture(autouse=True)
def _working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def story():
    return shutil.copytree(BUILT_IN / "night-ferry", Path("games/ferry"))


@pytest.fixture
def text_game():
    def write(step, opening='"You wake in a tower. There is a lamp here."', members=""):
        body, members = (
            textwrap.indent(textwrap.dedent(t), " " * n) for t, n in ((step, 8), (members, 4))
        )
        Path("game.py").write_text(
            "import os, time\n\nclass Game:\n    actions = ['look']\n"
            f"    def reset(self, seed):\n        self.turn, self.said = 0, []\n"
            f"        return {opening}\n"
            f"    def step(self, said):\n        self.turn += 1\n"
            f"        self.said.append(said)\n{body}\n"
            f"    def facts(self):\n        return {{'turn': self.turn}}\n{members}\n"
        )
        return "game.py"

    return write
