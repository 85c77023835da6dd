"""A story told by a scripted model: the order of a turn, failures, and recordings."""

import json
import logging
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError

PLAIN = {"direct_rate": 0, "nonsense_rate": 0, "repeat_rate": 0}


def play(teller, game="night-ferry", **options):
    return playprobe.playtest(game, **{"llm": teller.url, "turns": 6} | PLAIN | options)


def lines(name):
    return [json.loads(line) for line in Path("playprobe-out", name).read_text().splitlines()]


def stall(question, handler):
    handler.server.closing.wait(1)
    return "Too late."


def test_a_key_in_the_url_is_in_nothing_that_a_run_leaves(teller, story, caplog, capfd):
    caplog.set_level(logging.INFO)
    url = teller.url.replace("//", "//me:hush1@") + "?key=hush2"
    results = [play(teller, llm=url, turns=1), playprobe.explore(story, llm=url, steps=3, jobs=1)]
    assert "HTTP Request" in caplog.text
    assert "hush" not in f"{results}{caplog.text}{capfd.readouterr()}"
    files = [path for path in Path().rglob("*") if path.is_file()]
    assert [path for path in files if b"hush" in path.read_bytes()] == []


def test_a_turn_asks_each_agent_in_order_and_play_stops_at_the_ending(teller):
    teller.hurry()
    teller.replies["player"] = "Finch, what is that?"
    result = play(teller, player_name="Bo", turns=20)
    turn = ["narrator", "character", "memory", "judge"]
    assert [agent for agent, _ in teller.asked][:9] == [*turn, "player", *turn]
    assert (result.status, result.stopped, result.metrics["turns_completed"]) == (0, "ending", 5)
    assert [(c["chapter"], c["turn"]) for c in result.chapters] == [
        ("boarding", 0),
        ("fog", 1),
        ("landing", 3),
    ]
    assert result.beats[1] == {"beat": "Something ticks inside Finch's trunk", "turn": 1}
    assert "Bo" in teller.questions("narrator")[0]
    assert not any("clockwork hammer, to stop" in text for text in teller.questions("narrator"))
    assert "Someone said sorry." in teller.questions("character")[2]
    assert [*lines("transcript.jsonl")[1]["replies"]] == ["finch"]
    assert len(lines("llm.jsonl")) == len(teller.asked)
    assert result.agents["narrator"] | {"mean_seconds": 0} == {
        **{"calls": 6, "mean_seconds": 0, "parse_rate": 1, "parse_rate_after_retries": 1},
        **{"prompt_tokens": 60, "reply_tokens": 12, "retries": 0},
    }


@pytest.mark.parametrize(
    ("beat", "hits"),
    [("A gull steals the ropes", 1), ("A gull lands on the wheel", 0), ("Чайка улетает", 1)],
)
def test_a_beat_that_the_judge_names_needs_its_words_in_the_turn(teller, story, beat, hits):
    (story / "chapters/01-boarding.yaml").write_text(f"id: boarding\nsummary: Go.\nbeats: [{beat}]")
    teller.hurry()
    teller.replies["narrator"] = "The gull is stealing a rope."
    result = play(teller, story, turns=1)
    assert (result.metrics["beats_hit"], result.metrics["chapters_advanced"]) == (hits, hits)


def test_a_chapter_counts_once_however_often_the_story_restarts(teller):
    teller.hurry()
    teller.replies["player"] = 'I say, "Hello." Then the fog lifts. The end.'
    assert play(teller, turns=12, restart=True).metrics["chapters_advanced"] == 2
    assert lines("transcript.jsonl")[1]["input"] == 'I say, "Hello."'
    assert "chapters advanced 2" in Path("playprobe-out/summary.md").read_text()


def test_the_summary_rolls_and_each_run_has_a_fresh_save(teller, story):
    files = {file: file.read_bytes() for file in story.rglob("*.yaml")}
    play(teller, story, turns=8)
    first = teller.questions("narrator")
    assert ["The ferry is late." in text for text in first] == [False] * 4 + [True] * 5
    assert "fog1x199" in first[1] and "fog1x199" not in first[4]
    play(teller, story, turns=1)
    assert teller.questions("narrator")[len(first)] == first[0]
    assert files == {file: file.read_bytes() for file in story.rglob("*") if file.is_file()}


def test_every_call_is_on_disk_before_the_next_turn(teller):
    seen = []
    teller.replies["player"] = lambda *_: seen.append(len(lines("llm.jsonl"))) or "I wait."
    play(teller, turns=2)
    assert seen == [4, 9]


def test_a_bad_reply_is_one_error_however_often_it_comes(teller):
    teller.replies["memory"] = teller.replies["judge"] = "no idea"
    result = play(teller)
    assert [(e["turn"], e["kind"]) for e in result.errors] == [
        (n // 2, "bad_reply") for n in range(14)
    ]
    assert (result.status, result.metrics["turns_completed"]) == (0, 6)
    assert (result.agents["judge"]["parse_rate"], result.agents["judge"]["retries"]) == (0, 14)
    assert result.scores["parsing"] == 0
    stopped = play(teller, stop_on_error=True)
    assert (stopped.status, stopped.stopped, stopped.metrics["steps"]) == (1, "error", 0)


def test_a_failed_call_costs_its_part_of_the_score_and_loses_no_passage(teller):
    teller.replies["character"] = teller.replies["summariser"] = ""
    assert play(teller, turns=4).scores["composite"] == pytest.approx(0.3)
    assert "fog1x199" in teller.questions("narrator")[4]


def test_a_story_without_beats_is_not_blamed_for_hitting_none(teller, story):
    for number, file in enumerate(sorted((story / "chapters").iterdir())):
        file.write_text(f"id: {('boarding', 'fog', 'landing')[number]}\nsummary: Water.\n")
    result = play(teller, story)
    assert "beats_hit" not in result.metrics
    assert "no_beats" not in [each.name for each in result.symptoms]


def test_a_time_out_becomes_a_shrunk_scenario_and_the_run_replays_with_no_model(teller):
    usual = teller.replies["narrator"]
    teller.replies["narrator"] = lambda q, h: (stall if "does: I jump" in q else usual)(q, h)
    live = play(teller, first_input=["I sing.", "I wave.", "I jump."], llm_timeout=0.4, turns=5)
    [error] = live.errors
    assert (error["turn"], error["kind"], live.metrics["turns_completed"]) == (3, "timeout", 4)
    told = lines("transcript.jsonl")
    assert told[3]["score"] == 0
    teller.server.stop()

    [result] = playprobe.replay(f"playprobe-out/{error['scenario']}").results
    assert result.steps == 1
    assert "narrator_not_empty" in result.failures[0] and "did not answer" in result.failures[0]
    again = play(teller, llm="replay", first_input=["I sing.", "I wave.", "I jump."], turns=5)
    assert lines("transcript.jsonl") == told
    assert (again.scores, again.errors) == (live.scores, live.errors)
    with pytest.raises(PlayprobeError, match="holds no reply"):
        play(teller, llm="replay", seed=1)


def test_a_dead_server_is_status_2_and_leaves_the_recording(teller):
    play(teller, turns=1)
    recorded = sorted(Path("playprobe-out/recording").iterdir())
    teller.server.stop()
    with pytest.raises(PlayprobeError, match="cannot reach"):
        play(teller, llm_model="tiny")
    assert sorted(Path("playprobe-out/recording").iterdir()) == recorded


def test_a_story_that_never_narrates_does_not_pass(teller):
    teller.replies["narrator"] = ""
    with pytest.raises(PlayprobeError, match="no turn gave any narration"):
        play(teller, turns=2)


def test_a_failed_opening_does_not_end_the_run(teller):
    usual = teller.replies["narrator"]
    teller.replies["narrator"] = lambda q, h: usual() if "does:" in q else ""
    result = play(teller, turns=2)
    assert ([e["turn"] for e in result.errors], result.metrics["turns_completed"]) == ([0], 2)


def test_a_failing_llm_player_is_stood_in_for(teller):
    teller.replies["player"] = ""
    result = play(teller, turns=2)
    assert [e["message"][:7] for e in result.errors] == ["player:"] * 2
    assert [line["source"] for line in lines("transcript.jsonl")] == ["opening", "seeded", "seeded"]


@pytest.mark.parametrize("steer", [False, True])
def test_steering_leads_to_beats(teller, steer):
    def judge(question, _):
        said = question.partition("\nfog")[0]
        events = [line[3:] for line in question.splitlines() if line[1:3] == ". "]
        return {"beats": [n for n, e in enumerate(events, 1) if e in said], "complete": False}

    teller.replies["judge"] = judge
    assert play(teller, player="seeded", steer=steer, turns=10).metrics["beats_hit"] == 3 * steer
    play(teller, steer=steer, turns=1)
    assert ("You step aboard the ferry" in teller.questions("player")[0]) == steer


def test_search_plays_a_story_on_a_model_that_never_repeats_itself(teller):
    teller.hurry()
    report = playprobe.explore("night-ferry", llm=teller.url, steps=8, jobs=1, agent="random")
    assert report.status == 0
    assert report.coverage["tasks"]["beat.landing.1"]
    assert not report.coverage["tasks"]["beat.landing.3"]


def test_a_brief_story_asks_less_and_its_recording_needs_no_option(teller):
    def asked(**options):
        teller.asked.clear()
        result = playprobe.playtest("night-ferry", turns=4, llm=teller.url, **options)
        return result, sum(len(text.split()) for _, text in teller.asked)

    _, full = asked()
    result, brief = asked(narration="brief")
    assert 2 * brief < full and not teller.questions("judge")  # No turn told of a beat.
    assert playprobe.playtest("night-ferry", turns=4, llm="replay").scores == result.scores
    teller.hurry()
    assert playprobe.playtest("night-ferry", llm=teller.url, narration="brief").stopped == "ending"
