"""Recording calls, and replaying them with no server."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from playprobe.llm.errors import LlmError
from playprobe.llm.messages import conversation

SCHEMA = {"type": "object", "required": ["n"]}


def ask(client, question="How many?", **options):
    return client.ask("counter", conversation("Count.", [], question), SCHEMA, **options)


def test_a_replay_repeats_replies_and_retries_with_no_server(server, connect):
    server.script = ["babble", {"n": 3}]
    ask(connect())
    server.stop()
    replay = connect("replay")
    assert ask(replay) == {"n": 3}
    stats = replay.stats()["counter"]
    assert (stats.cached, stats.parsed_first, stats.retries, stats.tokens) == (1, 0, 1, 24)
    with pytest.raises(LlmError, match="holds no reply to this request"):
        ask(replay, "Something new")


def test_a_live_run_reuses_successes_but_not_failures(server, connect):
    server.script = ["babble"]
    for spec in (server.url, "replay"):
        with pytest.raises(LlmError, match="no usable reply"):
            ask(connect(spec))
    server.script = [{"n": 1}, {"n": 2}]
    assert [ask(connect()), ask(connect())] == [{"n": 1}, {"n": 1}]


def test_sampled_replies_are_reused_only_under_the_same_seed(server, client):
    server.script = [{"n": n} for n in range(9)]
    got = [ask(client, temperature=0.8, seed=seed)["n"] for seed in (None, None, 1, 2, 1)]
    assert got == [0, 1, 2, 3, 2]


def test_models_are_kept_apart(server, connect):
    server.script = [{"n": 1}, {"n": 2}]
    assert [ask(connect(model=name))["n"] for name in "ab"] == [1, 2]
    assert ask(connect("replay", model="a")) == {"n": 1}
    with pytest.raises(LlmError, match="choose with --llm-model"):
        ask(connect("replay"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 1, "repl', "damaged"),
        ('{"format": 1, "replies": [{"text": 1}]}', "damaged"),
        ('{"format": 99}', "has format 99"),
    ],
)
def test_an_unreadable_entry_fails_a_replay_and_is_recorded_anew(
    server, connect, tmp_path, text, cause
):
    server.script = [{"n": 1}, {"n": 2}]
    ask(connect())
    [entry] = (tmp_path / "cache").iterdir()
    entry.write_text(text)
    with pytest.raises(LlmError, match=cause):
        ask(connect("replay"))
    assert ask(connect()) == ask(connect("replay")) == {"n": 2}


def test_runs_at_once_leave_whole_entries(server, connect, tmp_path):
    server.script = [{"n": "x" * 100_000}]
    with ThreadPoolExecutor(4) as pool:
        clients = [connect() for _ in range(4)]
        list(pool.map(lambda client: [ask(client, str(i)) for i in range(5)], clients))
    formats = [json.loads(path.read_text())["format"] for path in (tmp_path / "cache").iterdir()]
    assert formats == [1] * 5


def test_a_cache_that_cannot_be_written_is_said_once(server, connect, tmp_path):
    (tmp_path / "cache").write_text("a file")
    server.script, said = [{"n": 1}], []
    client = connect(say=said.append)
    assert ask(client) == ask(client, "Again") == {"n": 1}
    assert len(said) == 1 and "not recorded" in said[0]
