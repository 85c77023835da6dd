"""Golden scenarios: the eight assertions, pass rates, and the five that ship."""

import shutil
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError

SHIPPED = Path(__file__).parents[3] / "examples" / "golden"
TURN = """
if said == "hush":
    return {"narration": "", "replies": {}, "beats": []}
return {"narration": "One two three.", "replies": {"ida": "Hm.", "bo": "Ha."}, "beats": ["met"]}
"""


def scenario(game, expect, said="look"):
    turns = f"turns:\n- input: null\n- input: {said}\n  expect:\n    {expect}\n"
    Path("golden.yaml").write_text(f"name: Golden\ndescription: One turn\ngame: {game}\n{turns}")
    return "golden.yaml"


@pytest.mark.parametrize(
    ("name", "holding", "failing", "said"),
    [
        ("narrator_not_empty", "true", "true", "hush"),
        ("narrator_not_empty", "true", "false", "talk"),
        ("narrator_word_count_min", 3, 4, "talk"),
        ("narrator_word_count_max", 3, 2, "talk"),
        ("characters_responded_min", 2, 3, "talk"),
        ("characters_responded_max", 2, 1, "talk"),
        ("characters_responded_max", 2, 0, "talk"),
        ("characters_responded_includes", "[bo, ida]", "[ida, cy]", "talk"),
        ("beats_hit_any", "true", "true", "hush"),
        ("beats_hit_count_min", 1, 2, "talk"),
    ],
)
def test_an_assertion_holds_up_to_its_edge(text_game, name, holding, failing, said):
    game = text_game(TURN)
    assert playprobe.replay(scenario(game, f"{name}: {holding}", "talk")).status == 0
    [result] = playprobe.replay(scenario(game, f"{name}: {failing}", said)).results
    assert not result.passed
    assert f"step 1 (`{said}`): {name}:" in result.failures[0]


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ("narator_not_empty: true", ":8: unknown key `narator_not_empty`. Did you mean"),
        ("narrator_not_empty:", "must be true or false"),
        ("characters_responded_includes: []", "names nobody"),
        ("beats_hit_count_min: some", "must be a whole number"),
        ("narrator_word_count_min: 9\n    narrator_word_count_max: 8", "no turn could pass"),
        ("beats_hit_any: true\n    facts: {trun: 0}", "never shown a fact called 'trun'"),
    ],
)
def test_a_mistaken_assertion_is_an_error(text_game, expect, message):
    with pytest.raises(PlayprobeError, match=message):
        playprobe.replay(scenario(text_game(TURN), expect))


def test_other_expectations_hold_beside_them(text_game):
    both = "beats_hit_any: true\n    calls: [step]\n    facts: {turn: %d}"
    assert playprobe.replay(scenario(text_game(TURN), both % 1)).status == 0
    assert playprobe.replay(scenario("game.py", both % 2)).status == 1


def test_repeats_give_a_pass_rate_on_a_live_model(teller):
    lengths = iter([9, 9, 9, 2] * 4)
    teller.replies["narrator"] = lambda *_: f"take{len(teller.asked)} " * next(lengths)
    file = scenario("night-ferry", "narrator_word_count_min: 5")
    for needed, status in ((None, 1), (0.5, 0)):
        replay = playprobe.replay(file, llm=teller.url, repeat=4, min_pass_rate=needed)
        assert (replay.results[0].pass_rate, replay.status) == (0.5, status)
    assert len({request.get("seed") for request in teller.server.requests}) > 8


def test_a_turn_that_the_model_did_not_answer_fails(teller):
    teller.replies["narrator"] = lambda _, handler: handler.server.closing.wait(1) or "Late."
    file = scenario("night-ferry", "narrator_word_count_max: 5")
    [result] = playprobe.replay(file, llm=teller.url, llm_timeout=0.3).results
    assert "did not answer" in result.failures[0]


def test_the_shipped_five_pass_on_their_recording_and_one_can_be_chosen():
    results = playprobe.replay(SHIPPED).results
    assert [result.failures for result in results] == [[]] * 5
    assert [r.name for r in playprobe.replay(SHIPPED, scenario="short_input").results] == [
        "Short input"
    ]


def test_repeats_ask_for_a_model_where_there_is_only_a_recording():
    with pytest.raises(PlayprobeError, match="--repeat needs a live model"):
        playprobe.replay(SHIPPED, repeat=2)


def test_a_recording_of_other_words_is_an_error_and_no_verdict(story):
    shutil.copytree(SHIPPED, "golden")
    assert playprobe.replay("golden/opening.yaml", game="ferry").status == 0
    (story / "world.yaml").write_text("setting: A desert.\n")
    with pytest.raises(PlayprobeError, match="holds no reply"):
        playprobe.replay("golden/opening.yaml", game="ferry")
