"""How what a Python game returns becomes facts."""

import collections
import dataclasses
import enum
import fractions
import types

import numpy as np
import pytest

from playprobe.errors import PlayprobeError


class Weather(enum.Enum):
    RAIN = 1


class Level(enum.IntEnum):
    HARD = 3


@dataclasses.dataclass
class Sword:
    damage: int


Point = collections.namedtuple("Point", "x y")


@pytest.fixture
def facts_of(open_class):
    return lambda value: open_class(facts=lambda self: {"f": value}).facts


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (True, 1),
        (-7, -7),
        (0.25, 0.25),
        ("rain", "rain"),
        ("\udc80", "\\udc80"),
        (np.int8(-3), -3),
        (np.uint64(2**64 - 1), "18446744073709551615"),
        (np.float32(0.5), 0.5),
        (np.bool_(True), 1),
        (np.array(4), 4),
        (Weather.RAIN, "RAIN"),
        (Level.HARD, 3),
        (fractions.Fraction(1, 4), 0.25),
        (10**30, "1" + "0" * 30),
        pytest.param(16**5000, "0x1" + "0" * 5000, id="too long for decimal"),
    ],
)
def test_a_single_value_is_one_fact(facts_of, value, expected):
    assert facts_of(value) == {"f": expected}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ((3, 0, 5), {"f.0": 3, "f.2": 5}),
        ({"bag": [{"wood": 2}]}, {"f.bag.0.wood": 2}),
        (np.array([[0, 1], [2, 0]]), {"f.0.1": 1, "f.1.0": 2}),
        (Point(1, 2), {"f.x": 1, "f.y": 2}),
        (Sword(9), {"f.damage": 9}),
        (collections.deque(["a"]), {"f.0": "a"}),
        (types.MappingProxyType({Weather.RAIN: 1, (2, 3): 4}), {"f.RAIN": 1, "f.2,3": 4}),
    ],
)
def test_nested_values_get_dotted_names(facts_of, value, expected):
    assert facts_of(value) == expected


def test_the_members_of_a_set_are_flags_in_sorted_order(facts_of):
    assert list(facts_of(set("hgfedcba")).items()) == [(f"f.{c}", 1) for c in "abcdefgh"]


def test_a_whole_float_is_the_same_fact_as_the_integer(facts_of):
    assert type(facts_of(2.0)["f"]) is int


def test_none_and_zero_are_absent_but_their_names_are_known(open_class):
    console = open_class(facts=lambda self: {"held": None, "gold": 0, "wet": False})
    assert console.facts == {}
    assert console.fact_names == ["reward", "done", "truncated", "held", "gold", "wet"]


def test_a_large_array_is_one_digest_of_its_values(facts_of):
    image = np.arange(2000) % 7
    assert list(facts_of(image)) == ["f"]
    assert facts_of(image) == facts_of(image.astype(np.uint8))
    assert facts_of(image) != facts_of(image[::-1])


def holds_itself():
    loop = []
    loop.append(loop)
    return {"loop": loop}


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"hero": {"pet": object()}}, r"'hero\.pet' is of type object: give a bool"),
        (holds_itself(), "contains itself"),
        ({"a.b": 1, "a": {"b": 2}}, r"'a\.b' twice"),
        ({"done": "no"}, "'done' is text"),
        ({object(): 1}, r"facts\(\) has a key of type object"),
        ({"pets": {object()}}, "'pets' has a key of type object"),
        ([1, 2], "returned a list"),
        (None, "returned a NoneType"),
    ],
)
def test_what_cannot_be_a_fact_is_an_error_that_names_it(open_class, facts, message):
    with pytest.raises(PlayprobeError, match=message):
        open_class(facts=lambda self: facts)


def test_too_many_fact_names_are_refused(open_class):
    with pytest.raises(PlayprobeError, match="more than 100000 different fact names"):
        open_class(facts=lambda self: {f"turn {n}": 1 for n in range(100_000)})
