"""Which reflected facts are compared, and under what names."""

import pytest

from playprobe.jobs.surveying.matching import matched_facts, renamed_words
from playprobe.jobs.surveying.names import Names
from playprobe.jobs.surveying.roles import constant_of, noise_in, runs_by_itself
from playprobe.jobs.surveying.survey import PLAYS, Survey


def survey(declared=(), **courses):
    """A fact has one course for all plays, or a tuple with each play's. `_` stands for a dot."""
    each = {
        name.replace("_", "."): [*own] if isinstance(own, tuple) else [own] * len(PLAYS)
        for name, own in courses.items()
    }
    return Survey(each, set(declared), [30] * len(PLAYS))


def counting(steps):
    return [(step, count) for count, step in enumerate(steps, 1)]


def test_a_clock_may_be_paused_but_a_score_or_a_steered_thing_is_none():
    ticks, paused = counting(range(30)), counting([*range(10), *range(20, 30)])
    steered = [*ticks[:20], (20, 0)]
    seen = survey(
        clock=(ticks, paused, ticks, ticks, ticks),
        score=counting(range(0, 30, 2)),
        x=(ticks, steered, ticks, ticks, ticks),
    )
    assert [fact for fact in seen.courses if runs_by_itself(seen, fact)] == ["clock"]


def test_noise_is_a_few_facts_and_not_a_game_that_does_not_repeat():
    varying = ([(1, 5)], [], [], [], [(1, 6)])
    assert noise_in(survey(a=varying, b=[(1, 2)])) == {"a"}
    assert noise_in(survey(a=varying, b=varying, c=varying)) == set()


def test_what_the_seed_decides_is_no_constant():
    seen = survey(speed=[(0, 3)], door=([(0, 1)],) * 3 + ([(0, 2)], [(0, 1)]), key=[(4, 1)])
    assert [constant_of(seen, fact) for fact in ("speed", "door", "key", "absent")] == [
        3,
        None,
        None,
        0,
    ]


def test_a_renamed_word_is_learnt_even_if_another_edit_changes_its_course():
    old = survey(mobs_0_hp=[(2, 9), (5, 8)], mobs_0_pace=[(2, 1)])
    new = survey(mobs_0_health=[(2, 9), (5, 7)], mobs_0_speed=[(2, 1)])
    lone = {"hp", "health", "pace", "speed"}
    assert renamed_words(matched_facts(old, new, lone), lone) == {"hp": "health", "pace": "speed"}


def test_an_item_that_goes_elsewhere_has_not_been_moved():
    old, new = survey(bag_wood=[(3, 1)]), survey(chest_wood=[(3, 1)])
    assert matched_facts(old, new, set()) == {}
    old.declared, new.declared = {"bag.wood"}, {"chest.wood"}
    assert matched_facts(old, new, set()) == {"bag.wood": "chest.wood"}


def names(folder, code, **others):
    folder.mkdir(exist_ok=True)
    for suffix, text in {"js": code, **others}.items():
        (folder / f"game.{suffix}").write_text(text)
    return Names(folder, [".js"])


@pytest.mark.parametrize(
    "definition",
    ["lives = 3", "var lives := 3", "lives: int = 3", '{"lives": 3}', "local lives, n = 3, 0"],
)
def test_a_variable_is_constant_until_it_is_set_again(tmp_path, definition):
    assert not names(tmp_path, f"{definition}\nif 0 == lives:").may_be_written("hero.lives")
    for write in ("lives = less(lives)", "lives -= 1", "--hero.lives", "hero[key] = 0"):
        assert names(tmp_path, f"{definition}\n{write}").may_be_written("hero.lives")


def test_what_runs_by_itself_may_be_a_rule(tmp_path):
    seen = names(tmp_path, "food -= dt; glow += dt\nif (food < 0) starve()")
    facts = ("hero.food", "hero.glow", "rock.position.y")
    assert [*map(seen.may_decide, facts)] == [True, False, True]


def test_a_new_variable_hides_no_fact_that_data_or_reflection_names(tmp_path):
    old = names(tmp_path / "old", "load()", json='{"gold": 1}')
    new = names(tmp_path / "new", "load(); let gold, count, streak", json='{"gold": 1}')
    assert new.only_its_own(old) == {"streak"}
