"""The arguments of a Gymnasium id."""

import json

import pytest

import playprobe
from playprobe.options.gym_ids import read_gym_id


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Taxi-v3", ("", "Taxi-v3", {})),
        (
            "pack:Lake-v1 (size=8, name='a:b', rows=['SF', 'FG'],)",
            ("pack", "Lake-v1", {"size": 8, "name": "a:b", "rows": ["SF", "FG"]}),
        ),
        (
            "Lake-v1(slippery=false, mode=easy, wind=-0.5)",
            ("", "Lake-v1", {"slippery": False, "mode": "easy", "wind": -0.5}),
        ),
    ],
)
def test_arguments_are_read_as_people_type_them(text, read):
    assert read_gym_id(text) == read


@pytest.mark.parametrize(
    "rest", ["(8)", "(a=1", "(a=1, a=2)", "(a=open('x'))", "(a=1)(b=2)", "(**{})"]
)
def test_anything_else_is_refused_with_an_example(rest):
    with pytest.raises(playprobe.PlayprobeError, match="is_slippery=False"):
        read_gym_id(f"Lake-v1{rest}")


def test_the_environment_is_made_with_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = "gym:FrozenLake-v1(desc=['SFG'], is_slippery=False)"
    turns = [{"input": "2"}, {"input": "2", "expect": {"facts": {"reward": 1, "done": 1}}}]
    (tmp_path / "goal.yaml").write_text(json.dumps({"game": game, "turns": turns}))
    assert playprobe.replay("goal.yaml").status == 0
    with pytest.raises(playprobe.PlayprobeError, match=r"refuses an argument.*'slipery'"):
        playprobe.doctor("gym:FrozenLake-v1(slipery=False)")
