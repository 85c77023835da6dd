"""What each role shows the model, and what it lets through from a reply."""

import pytest

from playprobe.llm.errors import LlmError
from playprobe.llm.names import Names
from playprobe.llm.roles.impact import infer_impact
from playprobe.llm.roles.note_reader import read_note
from playprobe.llm.roles.writer import write_test

NOTE = "The wooden pickaxe can now mine iron ore."


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Wooden Pickaxes", "wooden_pickaxe"),
        ("wooden pick axe", "wooden_pickaxe"),
        ("berries", "berry"),
        ("knives", "knife"),
        ("glasses", "glass"),
        ("fire balls", "FireBall"),
        ("Plank", "plank"),
        ("Planks", "planks"),
        ("Turn -1", "turn -1"),
        (">", ">"),
        ("?", None),
        ("plane", None),
        ("pickaxe", None),
    ],
)
def test_a_name_is_found_in_any_spelling_and_never_guessed(text, name):
    names = ["wooden_pickaxe", "berry", "knife", "glass", "FireBall", "plank", "planks", "plan"]
    assert Names([*names, "turn 1", "turn -1", ">"]).find(text) == name


def test_a_note_changes_only_edges_between_known_elements_it_speaks_of(server, client, graph):
    claim = [
        ["Wooden Pickaxe", "mines", "iron ores"],
        ["wooden_pickaxe", "mines", "mithril"],
        ["stone", "crafts", "iron_sword"],
        ["iron_ingot", "mines", "iron_ore"],
    ]
    retract = [["wooden pickaxe", "mine", "stone"], ["wooden_pickaxe", "eats", "stone"]]
    server.script = [{"elements": ["Iron Ore", "mithril"], "claim": claim, "retract": retract}]
    reading = read_note(client, NOTE, graph)
    assert reading.elements == ["iron_ore"]
    assert reading.triples == graph.claimed == [("wooden_pickaxe", "mines", "iron_ore")]
    assert reading.retracted == graph.retracted == [("wooden_pickaxe", "mines", "stone")]


def test_a_note_in_other_words_is_looked_up_by_the_models_words(server, client, graph):
    server.script = [{"elements": ["sword", "dagger"]}, {"elements": ["iron_sword"]}]
    assert read_note(client, "Blades hit harder.", graph).elements == ["iron_sword"]
    assert "Names: iron_sword\n" in server.last_said()


def test_the_model_gets_the_results_of_its_queries(server, client, graph):
    server.script = [
        {"tool": "impact", "element": "Iron Ore", "hops": 10**6},
        {"tool": "how_to_get", "element": "wooden pickaxe"},
        {"tool": "edges_of", "element": "mithril"},
        {"affected": ["iron swords", "mithril", "iron_ore"]},
    ]
    assert infer_impact(client, "iron_ore", graph) == ["iron_sword"]
    assert "iron_ingot, iron_sword" in server.last_said(1) and graph.hops == [4]
    assert "craft planks" in server.last_said(2)
    assert "no such element" in server.last_said(3)


@pytest.mark.parametrize("tool", ["impact", "claim"])
def test_a_model_that_never_answers_is_cut_off(server, client, graph, tool):
    server.script = [{"tool": tool, "element": "stone", "affected": 7}]
    with pytest.raises(LlmError, match="no usable reply"):
        infer_impact(client, "stone", graph)
    assert len(server.requests) <= 5 and not graph.claimed


def test_a_test_holds_only_the_games_actions(server, client, graph, actions):
    server.script = [
        {"Test_Objective": "Mine", "Action_Steps": ["fly"]},
        {"Test_Objective": "Mine\x1b it", "Action_Steps": ["Mine trees", "fly", "mine iron ore"]},
    ]
    test = write_test(client, NOTE, [], actions, graph)
    assert (test.objective, test.steps) == ("Mine it", ["mine tree", "mine iron_ore"])


def test_a_shortcut_becomes_the_graphs_route(server, client, graph, actions):
    steps = ["mine tree", "obtain wooden pickaxe", "obtain iron_ore", "mine iron_ore"]
    server.script = [{"Test_Objective": "Mine", "Action_Steps": steps}]
    test = write_test(client, NOTE, [], actions, graph)
    assert test.steps == [*graph.routes["wooden_pickaxe"], "mine iron_ore"]


def test_without_the_graph_the_prompt_has_no_related_elements_or_routes(
    server, client, graph, actions
):
    server.script = [{"Test_Objective": "Mine", "Action_Steps": ["mine tree"]}]
    for given in (graph, None):
        write_test(client, NOTE, ["iron_ingot"], actions, given)
    for part in ("iron_ingot", "obtain wooden_pickaxe"):
        assert part in server.last_said(0) and part not in server.last_said(1)


def test_of_many_actions_the_relevant_few_are_shown(server, client):
    actions = [*(f"mine block{i}" for i in range(99_999)), "mine iron_ore"]
    server.script = [{"Test_Objective": "Mine", "Action_Steps": ["mine block77777"]}]
    assert write_test(client, NOTE, [], actions, None).steps == ["mine block77777"]
    assert "mine iron_ore" in server.last_said() and len(server.last_said()) < 2000
