"""`replay` on scenarios written by hand."""

import pytest

import playprobe

TO_A_SALE = ["chop"] * 3 + ["make pick", "mine", "mine", "make sword"]


def replay(project, last, at="old", before=TO_A_SALE, **options):
    turns = "".join(f"  - input: {action}\n" for action in before)
    path = project.folder / "tests" / "sale.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"name: A sale\ngame: game.py\nturns:\n{turns}  - {last}\n")
    [result] = playprobe.replay(path, project.folder / at, **options).results
    return result.failures


def test_every_kind_of_expectation_can_pass(project):
    project.write()
    expect = (
        "{facts: {gold: 20.0, pick: true, swords: 0}, calls: [sell, Game.step], text: Sold., "
        "actions: {fly: false}, legal: {chop: true}}"
    )
    assert replay(project, f"{{input: sell, expect: {expect}}}") == []


@pytest.mark.parametrize(
    ("turn", "failure"),
    [
        ("{input: sell, expect: {facts: {gold: 21}}}", "gold is 20, expected 21"),
        ("{input: rest, expect: {calls: [sell]}}", "sell was not called"),
        ("{input: sell, expect: {text: Bought.}}", "printed 'Sold.', expected 'Bought.'"),
        ("{input: sell, expect: {actions: {fly: true}}}", "this version lacks the action `fly`"),
        ("{input: sell, expect: {legal: {chop: false}}}", "`chop` is legal here"),
        ("{input: sell, expect: {fault: KeyError}}", "no fault, expected 'KeyError'"),
        ("{input: sell, expect: {legal: {chap: false}}}", "this version has no action `chap`"),
        ("{input: sel}", "this version has no such action (nearest: sell)"),
    ],
)
def test_every_kind_of_expectation_can_fail(project, turn, failure):
    project.write()
    [message] = replay(project, turn)
    assert message.startswith("step 8 (`")
    assert message.endswith(failure)


def test_an_illegal_action_is_never_sent(project):
    project.write(
        both={
            "members": 'def legal_actions(self):\n    return ["chop"]',
            "step": 'assert action == "chop"',
        }
    )
    assert replay(project, "input: rest", before=[]) == [
        "step 1 (`rest`): this action is not legal here"
    ]


def test_a_fact_that_the_game_has_never_shown_is_an_error(project):
    project.write()
    with pytest.raises(playprobe.PlayprobeError, match=r"never shown .*'golt' \(nearest: 'gold'\)"):
        replay(project, "{input: sell, expect: {facts: {golt: 0}}}")


def test_a_fact_that_the_game_leaves_out_while_zero_is_known(project):
    project.write(both={"facts": "facts = {name: value for name, value in facts.items() if value}"})
    assert replay(project, "{input: chop, expect: {facts: {ore: 0}}}", before=[]) == []
    assert replay(project, "{input: chop, expect: {facts: {ore: 1}}}", before=[]) != []


def test_a_free_text_game_takes_any_input(project):
    project.write(both={"members": "free_text = True", "step": "return action.upper()"})
    assert replay(project, "{input: hello there, expect: {text: HELLO THERE}}", before=[]) == []


def test_a_generated_scenario_runs_from_any_folder(project, tmp_path_factory, monkeypatch):
    report = project.check(new={"SWORD_PRICE = 20": "SWORD_PRICE = 15"})
    scenario = project.folder / report.path.parent / report.findings[0].scenario
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert playprobe.replay(scenario, project.folder / "old").status == 0
    assert playprobe.replay(scenario).status == 1
