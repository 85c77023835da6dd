"""`check --llm`, with scripted replies."""

import socket
from pathlib import Path

import pytest

import playprobe

# No search finds ten right words in a row.
GAME = """
import os
assert "PLAYPROBE_LLM_KEY" not in os.environ
SPELL = "j c h a f d i b g e".split()

class Game:
    actions = [f"say {letter}" for letter in "abcdefghij"]

    def reset(self, seed):
        self.said, self.doors = [], 0

    def step(self, action):
        self.said.append(action[-1])
        self.doors += DOORS * (self.said == SPELL)

    def facts(self):
        return {"doors": self.doors}
"""
STEPS = [f"say {letter}" for letter in "jchafdibge"]


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for doors, version in enumerate(("old", "new"), 1):
        Path(version).mkdir()
        Path(version, "game.py").write_text(GAME.replace("DOORS", str(doors)))
    Path("notes.md").write_text("- Reworked the spell.\n")
    return lambda **o: playprobe.check("game.py", "old", "new", notes="notes.md", steps=2000, **o)


def test_a_proposed_test_is_played_and_replayed_from_the_cache(check, server, monkeypatch):
    monkeypatch.setenv("PLAYPROBE_LLM_KEY", "secret-key")
    assert check(graph=False).findings == []
    server.script = [{"Test_Objective": "Cast the spell", "Action_Steps": STEPS}]
    for llm in (f"{server.url}?key=secret-key-2", "replay"):
        report = check(llm=llm, graph=False)
        assert [finding.summary for finding in report.findings] == ["`say e`: doors 2, was 1"]
        assert report.llm["roles"]["test_writer"]["parsed"] == 1
    assert len(server.requests) == 1
    files = [path for path in Path().rglob("*") if path.is_file()]
    assert Path("playprobe-out/llm.jsonl") in files
    assert [path for path in files if b"secret-key" in path.read_bytes()] == []


def test_with_the_server_down_the_run_goes_on_and_says_so(check, monkeypatch):
    monkeypatch.setattr("playprobe.llm.client._PAUSE", 0.01)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        report = check(llm=f"http://127.0.0.1:{closed.getsockname()[1]}", llm_model="any")
    assert report.status == 0
    assert any("went on without the LLM" in notice for notice in report.notices)
