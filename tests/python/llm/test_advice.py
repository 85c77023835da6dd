"""The roles together, when the model is well, slow or gone."""

from playprobe.llm.advice import advise

NOTES = ["Iron ore is softer.", "", "Quieter music."]
TEST = {"Test_Objective": "Mine it", "Action_Steps": ["mine iron_ore"]}


def test_runs_every_role_and_writes_a_further_test_for_what_is_affected(
    server, client, graph, actions
):
    server.script = [
        {"elements": []},
        {"elements": ["iron ore"]},
        TEST,
        {"affected": ["iron_ingot"]},
        {**TEST, "Action_Steps": ["mine iron_ore", "smelt iron_ore"]},
    ]
    advice = advise(client, NOTES, actions, graph, seconds=None)
    assert advice.elements == {0: ["iron_ore"], 2: []}
    assert advice.affected == {"iron_ore": ["iron_ingot"]}
    assert [(index, len(test.steps)) for index, test in advice.tests] == [(0, 1), (0, 2)]
    assert advice.notices == []


def test_a_dead_server_gives_a_notice(server, client, graph, actions):
    server.stop()
    advice = advise(client, NOTES * 5, actions, graph)
    assert advice.tests == []
    [notice] = advice.notices
    assert "went on without the LLM: cannot reach" in notice


def test_one_bad_answer_costs_one_note(server, client, actions):
    server.script = ["no", "no", "no", TEST]
    advice = advise(client, NOTES, actions, None)
    assert [index for index, _ in advice.tests] == [2]
    assert "1 of 2 tasks" in advice.notices[0]


def test_what_was_done_in_time_is_kept(server, client, actions):
    server.script = [TEST, lambda _: server.closing.wait()]
    advice = advise(client, NOTES, actions, None, seconds=2)
    assert [index for index, _ in advice.tests] == [0]
    assert "ran out with tests for 1 of 2 notes" in advice.notices[0]
    assert client.deadline is None
