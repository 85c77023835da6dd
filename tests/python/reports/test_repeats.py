from hypothesis import given, settings
from hypothesis import strategies as st

from playprobe.reports.repeats import runs_of


def test_laps_and_runs_are_folded():
    actions = ["a", *["b"] * 5, *["c", "d"] * 3, "e", "e"]
    folded = [("".join(run.lap), run.times) for run in runs_of(actions)]
    assert folded == [("a", 1), ("b", 5), ("cd", 3), ("e", 1), ("e", 1)]


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.sampled_from("ab"), max_size=60))
def test_folding_loses_nothing(actions):
    assert [each for run in runs_of(actions) for each in [*run.lap] * run.times] == actions
