"""The client against servers that are well, slow, dead or babbling."""

import asyncio
import json
import logging
import time
from types import SimpleNamespace

import pytest

from playprobe import PlayprobeError
from playprobe.llm.errors import LlmError
from playprobe.llm.messages import conversation

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


def ask(client, question="How many?", **options):
    return client.ask("counter", conversation("Count.", [], question), SCHEMA, **options)


@pytest.mark.parametrize(
    "reply",
    [
        '{"n": 3}',
        'Sure!\n```json\n{"n": 3}\n```\nAnything else?',
        '<think>{"n": 1}, or not</think>{"n": 3}',
        'In the form {n}: {"n": 3}',
    ],
)
def test_finds_the_object_in_a_reply(server, client, reply):
    server.script = [reply]
    assert ask(client) == {"n": 3}
    assert len(server.requests) == 1


def test_a_retry_says_what_was_wrong_and_is_logged_at_once(server, client, tmp_path):
    server.script = [{"n": "three"}, {"n": 3}]
    assert ask(client) == {"n": 3}
    assert "$.n, 'three' is not of type 'integer'" in server.last_said()
    line = json.loads((tmp_path / "llm.jsonl").read_text())
    assert (line["role"], line["parsed_first"], line["retries"]) == ("counter", False, 1)
    ask(client, "And now?")
    stats = client.stats()["counter"]
    assert (stats.calls, stats.parsed_first, stats.parsed, stats.retries) == (2, 1, 2, 1)
    assert stats.tokens == 36 and stats.seconds > 0


def test_plain_text_has_no_schema_but_may_not_be_empty(server, client):
    server.script = ["  ", "It is dark.\n"]
    assert client.ask_text("narrator", conversation("Tell.", [], "Look")) == "It is dark."
    assert "response_format" not in server.requests[0]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("la la la", "holds no JSON object"),
        ('{"n": ' * 5000, "not valid JSON"),
        (lambda handler: handler.reply('{"n": 1', "length"), "cut off"),
        ((200, "<html>"), "something other than JSON"),
        ((200, '{"choices": []}'), "no chat completion"),
        ((200, "[1]"), "no chat completion"),
        ((200, "x" * 2_000_000), "over 1,000,000 bytes"),
        ((500, "out of memory"), "HTTP 500 .out of memory"),
        ((400, "too long"), "HTTP 400 .too long"),
        ((401, "who?"), "set PLAYPROBE_LLM_KEY"),
        ((404, "no"), "ends in /v1"),
        (lambda handler: None, "cannot reach"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_failure_names_its_cause_after_few_requests(server, client, step, cause):
    server.script = [step]
    with pytest.raises(LlmError, match=cause):
        ask(client)
    assert len(server.requests) <= 3
    assert client.stats()["counter"].parsed == 0


def test_a_busy_server_is_asked_again(server, client):
    server.script = [(429, "later"), {"n": 1}]
    assert ask(client) == {"n": 1}
    assert client.stats()["counter"].retries == 1


@pytest.fixture
def clock(monkeypatch):
    """The client's own, on which only its sleeps take time."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr("playprobe.llm.client.time", clock)
    return clock


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "Fri, 01 May 2020 10:00:12 GMT", "Date": "Fri May  1 10:00:00 2020"}, 12),
        ({"Retry-After": "Fri, 01 May 2020 10:00:12 GMT"}, 0),
        ({"Retry-After": "Fri, 01 May 99999999999 10:00:12 GMT"}, 0),
        ({"Retry-After": "-5"}, 0),
        ({"Retry-After": "nan"}, 0),
    ],
)
def test_the_wait_that_a_server_asks_for_is_kept(server, client, clock, headers, seconds):
    server.script = [(503, "later", headers), {"n": 1}]
    assert ask(client) == {"n": 1}
    assert clock.now == pytest.approx(seconds, abs=0.1)


def test_a_wait_longer_than_the_time_out_fails_calls_until_it_is_near(server, client, clock):
    server.script = [(429, "later", {"Retry-After": "3600"}), {"n": 1}]
    for _ in range(2):
        with pytest.raises(LlmError, match=r"HTTP 429.*a wait of 3600 s.*--llm-timeout"):
            ask(client)
    assert len(server.requests) == 1 and clock.now < 1
    clock.now = 3590
    assert ask(client) == {"n": 1}
    assert clock.now == pytest.approx(3600)


def test_no_wait_goes_past_the_deadline(server, client, clock):
    server.script, client.deadline = [(429, "later", {"Retry-After": "15"})], 10
    with pytest.raises(LlmError, match="ran out"):
        ask(client)
    assert len(server.requests) == 1 and clock.now < 1


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_the_time_out_holds_against_a_dribble(server, connect, start):
    def dribble(handler):
        handler.wfile.write(start)
        while not server.closing.wait(0.05):
            handler.wfile.write(b"x")

    server.script = [dribble]
    with pytest.raises(LlmError, match=r"within 0\.3 s: raise --llm-timeout"):
        ask(connect(model="tiny", timeout=0.3))


def test_the_deadline_cuts_a_call_short_and_can_be_lifted(server, client):
    server.script = [lambda _: server.closing.wait()]
    client.deadline = time.monotonic() + 0.3
    for _ in range(4):
        with pytest.raises(LlmError, match="ran out"):
            ask(client)
    server.script, client.deadline = [{"n": 1}], None
    assert ask(client) == {"n": 1}


@pytest.mark.parametrize(("step", "calls"), [((500, "no"), 3), ("babble", 5), ((401, "no"), 1)])
def test_stops_asking_after_failures_in_a_row(server, client, step, calls):
    server.script = [step]
    for _ in range(8):
        with pytest.raises(LlmError):
            ask(client)
    assert client.stopped and client.stats()["counter"].calls == calls


def test_a_success_forgives_earlier_failures(server, client):
    for round_ in range(4):
        server.script = [(500, "no")]
        with pytest.raises(LlmError):
            ask(client)
        server.script = [{"n": round_}]
        assert ask(client, f"Round {round_}") == {"n": round_}


def test_fields_that_a_server_refuses_are_left_out_from_then_on(server, client):
    server.script = [(400, "no 'max_tokens' here"), (422, "unknown field"), {"n": 1}]
    ask(client)
    ask(client, "Again")
    assert len(server.requests) == 4
    assert set(server.requests[-1]) == {"model", "messages", "max_completion_tokens", "temperature"}


def test_a_model_that_thinks_first_gets_room(server, client):
    server.script = [lambda handler: handler.reply("<think>Hmm", "length"), {"n": 1}]
    ask(client, max_tokens=50)
    assert server.requests[1]["max_tokens"] > 1000


def test_the_model_is_only_guessed_when_the_server_has_one(server, connect):
    server.script, server.models = [{"n": 1}], ["big", "small"]
    with pytest.raises(LlmError, match=r"big, small\): name one with --llm-model"):
        ask(connect())
    ask(connect(model="big"))
    assert server.requests[0]["model"] == "big"


def test_works_inside_an_event_loop_as_in_a_notebook(server, client):
    async def cell():
        return ask(client)

    server.script = [{"n": 1}]
    assert asyncio.run(cell()) == {"n": 1}


@pytest.mark.parametrize(
    "spec", ["", "gpt", "localhost:80", "ftp://u:hunter22@localhost", "http://"]
)
def test_a_bad_address_is_refused_and_not_repeated(connect, spec):
    with pytest.raises(PlayprobeError, match="--llm takes") as caught:
        connect(spec)
    assert "hunter22" not in str(caught.value)


@pytest.mark.parametrize("place", ["variable", "password", "query"])
def test_a_secret_stays_out_of_all_output(server, connect, tmp_path, monkeypatch, place):
    secret, url = "sk-very/secret", server.url
    if place == "variable":
        monkeypatch.setenv("PLAYPROBE_LLM_KEY", secret)
    elif place == "password":
        url = url.replace("//", "//me:sk-very%2Fsecret@")
    else:
        url += "?api_key=sk-very%2Fsecret"

    def echo(handler):
        return f"{handler.headers['Authorization']} {handler.path} {secret}"

    server.script = [lambda h: h.reply({"n": 1, "echo": echo(h)}), lambda h: h.send(401, echo(h))]
    client = connect(url)
    shown = [str(ask(client, f"My key is {secret}"))]
    with pytest.raises(LlmError) as caught:
        ask(client)
    shown += [str(caught.value), *(path.read_text() for path in tmp_path.rglob("*.json*"))]
    assert len(shown) == 4
    sent = {"variable": f"Bearer {secret}", "password": "Basic bWU6c2stdmVyeS9zZWNyZXQ="}
    assert server.authorization == sent.get(place)
    assert not [text for text in shown if "sk-very" in text or "bWU6" in text]


@pytest.mark.parametrize(
    "form",
    [
        "http://{host}/v1?key=hush1",
        "http://{host}/v1?k=hush1&k=hush2",
        "http://{host}/v1?hush-0123456789abcdef",
        "http://{host}/v1?version=1&sig=hush+1/2%3D",
        "http://hush-0123456789abcdef:unused@{host}/v1",
    ],
)
def test_a_key_in_the_url_reaches_no_library_s_log(server, connect, tmp_path, caplog, form):
    paths = []

    def redirect(handler):
        paths.append(handler.path)
        handler.send(308, f"Moved: {handler.path}", {"Location": handler.path})

    server.script = [redirect]
    caplog.set_level(logging.DEBUG)
    with pytest.raises(LlmError) as caught:
        ask(connect(form.format(host=f"127.0.0.1:{server.server_port}")))
    assert ("hush" in paths[0]) == ("?" in form)
    assert "HTTP Request: POST" in caplog.text and "Location" in caplog.text
    assert "hush" not in caplog.text + str(caught.value) + (tmp_path / "llm.jsonl").read_text()
