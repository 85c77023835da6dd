"""The client against the ways in which servers run a model that thinks before it answers."""

import json

import pytest

from playprobe.llm.errors import LlmError
from playprobe.llm.messages import conversation

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
THOUGHT = 'Perhaps {"n": 1}. Or'
# A message for a reply that is cut off, and one for an answer.
FORMS = {
    "no content": ({"role": "assistant"}, lambda said: {"content": said}),
    "null content": (
        {"content": None, "reasoning_content": THOUGHT},
        lambda said: {"content": said, "reasoning_content": THOUGHT},
    ),
    "answer begun": (
        {"content": "It", "reasoning": THOUGHT},
        lambda said: {"content": said, "reasoning": THOUGHT},
    ),
    "tagged": (
        {"content": f"<think>{THOUGHT}"},
        lambda said: {"content": f"<think>{THOUGHT}</think>{said}"},
    ),
    "tagged, answer begun": (
        {"content": f"<think>{THOUGHT}</think>It"},
        lambda said: {"content": f"<think>{THOUGHT}</think>{said}"},
    ),
    "other tags": (
        {"content": f"[THINK]{THOUGHT}"},
        lambda said: {"content": f"[THINK]{THOUGHT}[/THINK]{said}"},
    ),
    "opened by the template": (
        {"content": THOUGHT},
        lambda said: {"content": f"{THOUGHT}</think>{said}"},
    ),
    "parts": (
        {"content": [{"type": "reasoning", "text": THOUGHT}]},
        lambda said: {"content": [{"type": "reasoning", "text": THOUGHT}, {"text": said}]},
    ),
}


def ask(client, question="How many?"):
    return client.ask("counter", conversation("Count.", [], question), SCHEMA)


def tell(client, question="Look"):
    return client.ask_text("narrator", conversation("Tell.", [], question))


def completion(message, finish="stop", **usage):
    choice = {"message": message, "finish_reason": finish}
    return 200, json.dumps({"choices": [choice], "usage": {"completion_tokens": 2} | usage})


def refusal(message, param=None):
    return 400, json.dumps({"error": {"message": message, "param": param}})


def run(server, model):
    """Has `model` turn each request's body into a status and a body."""
    server.script = [lambda handler: handler.send(*model(server.requests[-1]))]


def thinker(form, tokens=1000):
    cut_off, whole = FORMS[form]

    def model(body):
        if body["max_tokens"] < tokens:
            return completion(cut_off, "length")
        return completion(whole('{"n": 3}' if "response_format" in body else "It is dark."))

    return model


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("call", "answer"), [(ask, {"n": 3}), (tell, "It is dark.")])
def test_a_thought_that_is_cut_off_gets_room_and_is_never_the_answer(
    server, connect, form, call, answer
):
    run(server, thinker(form))
    client = connect()
    assert call(client) == answer
    before = len(server.requests)
    assert call(client, "And now?") == answer
    assert len(server.requests) == before + 1
    [stats] = client.stats().values()
    assert (stats.parsed_first, stats.reply_tokens) == (2, 2 * len(server.requests))
    assert call(connect("replay")) == answer


def test_a_long_thought_gets_more_room_and_an_endless_one_is_named(server, client):
    run(server, thinker("tagged", 20_000))
    assert ask(client) == {"n": 3}
    run(server, thinker("tagged", 10**9))
    with pytest.raises(LlmError, match="thought until it was cut off"):
        ask(client, "Again")


def test_a_thought_that_is_only_counted_gets_room(server, client):
    details = {"reasoning_tokens": 500}
    server.script = [
        completion({"content": "It"}, "length", completion_tokens_details=details),
        "Dark.",
    ]
    assert tell(client) == "Dark."


def test_a_model_that_does_not_think_is_held_to_its_limit(server, client):
    run(server, lambda _: completion({"content": "It is dark and"}, "length"))
    assert tell(client) == tell(client, "Again") == "It is dark and"
    assert [body["max_tokens"] for body in server.requests if len(body["messages"]) > 1] == [
        512
    ] * 2
    assert len(server.requests) == 3


def test_an_answer_that_the_server_took_for_a_thought_is_used(server, client):
    server.script = [
        completion({"reasoning_content": THOUGHT}),
        completion({"reasoning": '{"n": 3}'}),
    ]
    assert ask(client) == {"n": 3}


@pytest.mark.parametrize(
    "about_the_limit",
    [
        refusal("'max_tokens' is not supported. Use 'max_completion_tokens'.", "max_tokens"),
        refusal("This model takes max_completion_tokens."),
        refusal("Sorry. " * 100 + "Unknown: max_tokens"),
    ],
    ids=["both names", "the wanted name", "a long message"],
)
def test_a_strict_model_is_asked_in_its_own_terms(server, client, about_the_limit):
    def model(body):
        if "max_tokens" in body:
            return about_the_limit
        if "temperature" in body:
            return refusal("Only the default (1) is supported.", "temperature")
        if body["messages"][0]["role"] == "system":
            return refusal("The role 'system' is not supported.", "messages[0].role")
        if body["max_completion_tokens"] < 1000:
            return refusal("Not finished: max_tokens or model output limit was reached.")
        return completion({"content": '{"n": 3}'})

    run(server, model)
    assert ask(client) == {"n": 3}
    before = len(server.requests)
    assert ask(client, "Again") == {"n": 3}
    [last] = server.requests[before:]
    assert set(last) == {"model", "messages", "max_completion_tokens", "response_format"}
    assert last["messages"] == [{"role": "user", "content": "Count.\n\nAgain"}]


def test_room_that_a_model_does_not_have_is_left_to_the_server(server, client):
    def model(body):
        limit = body.get("max_tokens") or body.get("max_completion_tokens")
        if limit and limit > 2048:
            return refusal("The context holds 2048 tokens.")
        return thinker("tagged")(body | {"max_tokens": limit or 2048})

    run(server, model)
    assert ask(client) == {"n": 3}


def test_a_recording_that_holds_a_thought_cut_short_replays_as_it_was_made(
    server, connect, tmp_path
):
    server.script = ["Dark."]
    tell(connect())
    [file] = (tmp_path / "cache").iterdir()
    entry = json.loads(file.read_text())
    cut_off = entry["replies"][0] | {"cut_off": True}
    entry["replies"] = [
        cut_off | {"text": text} for text in ("<think>Hm", "<think>Hm</think>It is")
    ]
    file.write_text(json.dumps(entry))
    assert tell(connect("replay")) == "It is"
