"""The scenario format: what is read, what is refused, and what is written."""

import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from playprobe.errors import PlayprobeError
from playprobe.formats.scenario import (
    Expect,
    Scenario,
    Turn,
    find_scenarios,
    load_scenario,
    write_scenario,
)

EXAMPLE = """\
format: 1
name: Wooden pickaxe mines iron ore
description: Optional.
game: blockworld
seed: 7
turns:
  - input: mine iron_ore
    expect:
      facts: {inventory.iron_ore: 1}
      calls: [break_block]
"""
MINING = Scenario(
    name="Wooden pickaxe mines iron ore",
    description="Optional.",
    game="blockworld",
    seed=7,
    turns=(Turn("mine iron_ore", Expect({"inventory.iron_ore": 1}, ("break_block",))),),
)
HEAD = "game: g\nturns:\n"


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "s.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_scenario(path)

    return load


def test_the_documented_example_is_read_and_written_exactly(load, tmp_path):
    assert load(EXAMPLE) == MINING
    assert load(EXAMPLE).path == tmp_path / "s.yaml"
    write_scenario(MINING, tmp_path / "new" / "out.yaml")
    assert (tmp_path / "new" / "out.yaml").read_text() == EXAMPLE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_editors_are_read(load, encoding):
    text = EXAMPLE + "      text: |\n        caf\u00e9\n        open\n"
    scenario = load(text.replace("\n", "\r\n").encode(encoding))
    assert scenario.turns[0].expect.text == "caf\u00e9\nopen\n"
    assert scenario.name == MINING.name


@pytest.mark.parametrize("typed", ["no", "on", "true", "1", "007", "1.10", "0x1F", "2024-01-02"])
def test_an_input_that_looks_like_another_type_stays_text(load, typed):
    turn = load(f"{HEAD}- input: {typed}\n  expect: {{legal: {{{typed}: no}}}}").turns[0]
    assert turn.input == typed
    assert turn.expect.legal == {typed: False}


def test_facts_keep_their_types(load):
    facts = "{a: true, b: 3, c: 1e3, d: no, e: '3', f: 2024-01-02, g: .nan}"
    read = dict(load(f"{HEAD}- input: x\n  expect:\n    facts: {facts}").turns[0].expect.facts)
    assert math.isnan(read.pop("g"))
    assert repr(list(read.values())) == repr([True, 3, 1000.0, "no", "3", "2024-01-02"])


def test_the_name_defaults_to_the_file_stem_and_the_first_input_may_be_null(load):
    assert load(f"{HEAD}- input: null\n- input: 'null'") == Scenario(
        "s", "g", 0, (Turn(None), Turn("null"))
    )


def test_anchors_and_merges_repeat_turns(load):
    turns = load(f"{HEAD}- &a {{input: x, expect: {{calls: [f]}}}}\n- *a\n- {{<<: *a, input: y}}")
    assert [(turn.input, turn.expect.calls) for turn in turns.turns] == [
        (name, ("f",)) for name in "xxy"
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEAD}- input: x\n  expcet: {{}}", r"s.yaml:4: unknown key `expcet`.*mean `expect`"),
        (f"{HEAD}- input: x\n  expect:\n    fact: {{}}", r"s.yaml:5: .*mean `facts`"),
        (f"{HEAD}- input: x\n  facts: {{a: 1}}", r"s.yaml:4: .*belongs under `expect`"),
        (f"{HEAD}- input: x\n  input: y", r"s.yaml:4: `input` is given twice, first on line 3"),
        (f"{HEAD}- input: x\n  expect: {{facts: {{a: 1, 'a': 2}}}}", r"`a` is given twice"),
        (f"{HEAD}- input: x\n- input:", r"s.yaml:4: only the first turn"),
        (f"{HEAD}- input: [x]", r"s.yaml:3: `input` must be text.*is a list"),
        (f"{HEAD}- input: !go north", r"s.yaml:3: .*quote it"),
        (f"{HEAD}- go north", r"s.yaml:3: an item of `turns` must be a mapping"),
        (f"{HEAD}- expect: {{}}", r"s.yaml:3: .*needs the key `input`"),
        (f"{HEAD}- input: x\n  expect: {{facts: {{a:1}}}}", r"s.yaml:4: `a:1` must be a number"),
        (f"{HEAD}- input: x\n  expect: {{calls: f}}", r"s.yaml:4: `calls` must be a list"),
        (f"{HEAD}- input: x\n  expect: {{legal: {{x: 1}}}}", r"`x` must be true or false"),
        (f"{HEAD}- input: x\n  expect:\n    text:", r"s.yaml:5: `text` must be text"),
        (f"{HEAD}- input: x\n  expect: {{facts: {{a: !!int b}}}}", r"`a` must be a number"),
        (f"{HEAD}- input: x\nseed: -1", r"s.yaml:4: `seed` must be a whole number"),
        (f"{HEAD}- input: x\nseed: true", r"s.yaml:4: `seed` must be a whole number"),
        (f"{HEAD}- input: x\nformat: 2\nnovel: 1", r"format 2.*upgrade playprobe"),
        (f"{HEAD}\t- input: x", r"s.yaml:3: not valid YAML"),
        (f"seed:\xa01\n{HEAD}- input: x", r"Line 1 has a no-break space"),
        (f"{HEAD}- input: x\n---\n{HEAD}", r"s.yaml:4: .*single document"),
        (f"{HEAD}- &a {{<<: *a}}", r"s.yaml:3: .*nested too deeply"),
        (HEAD, r"s.yaml:2: `turns` is empty"),
        ("turns: [{input: x}]", r"needs the key `game`"),
        ("", r"s.yaml:1: a scenario needs the key `game`"),
        (r'game: "\U99999999"', r"not valid YAML"),
        ("- a\n", r"a scenario must be a mapping"),
        ("- " * 5000, r"nested too deeply"),
        (b"game: caf\xe9\n", r"Save it as UTF-8"),
        pytest.param("#" * (8 << 20 | 1), r"over the 8 MB", id="huge"),
    ],
)
def test_a_mistake_names_its_place_and_the_fix(load, text, message):
    with pytest.raises(PlayprobeError, match=message):
        load(text)


def test_aliases_cannot_multiply_past_the_limit(load, monkeypatch):
    monkeypatch.setattr("playprobe.files.yaml_file.MAX_VALUES", 5000)
    calls = ", ".join(["f"] * 100)
    with pytest.raises(PlayprobeError, match="more than 5,000 values"):
        load(f"{HEAD}- &t {{input: x, expect: {{calls: [{calls}]}}}}\n" + "- *t\n" * 100)


def test_the_limit_on_values_is_exact_and_known_before_the_file_is_read(load, monkeypatch):
    monkeypatch.setattr("playprobe.files.yaml_file.MAX_VALUES", 5 + 3 * 100)
    text = HEAD + "- input: x\n" * 100
    assert len(load(text).turns) == 100
    monkeypatch.delattr("playprobe.files.yaml_file.YAML")
    with pytest.raises(PlayprobeError, match="more than 305 values"):
        load(text + "- x")
    with pytest.raises(PlayprobeError, match="over 32 levels"):
        load("[" * 33 + "]" * 33)


def test_aliases_cannot_multiply_a_long_text(load):
    with pytest.raises(PlayprobeError, match="over 64 MB of text"):
        load(f"{HEAD}- &t {{input: {'x' * 100_000}}}\n" + "- *t\n" * 1000)


def test_a_scenario_longer_than_an_episode_is_refused(load, monkeypatch):
    monkeypatch.setattr("playprobe.formats.scenario.MAX_EPISODE_STEPS", 2)
    text = HEAD + "- input: null\n" + "- input: x\n" * 2
    assert load(text).inputs == ["x", "x"]
    with pytest.raises(PlayprobeError, match="over the 2 steps of an episode"):
        load(text + "- input: x")


awkward = st.sampled_from(
    [*"\n\r\t\x85\u2028\ufeff\xa0\ud800 :#-?,[]{}'\"\\|>&*!%@`~=.a1", "no", "null", "<<", "---"]
)
texts = st.text() | st.lists(awkward, max_size=8).map("".join) | st.text("ab \n", max_size=200)
names = texts.filter(str.strip)
values = st.booleans() | st.integers() | st.floats(allow_nan=False) | texts
flags = st.dictionaries(texts, st.booleans(), max_size=2)
expects = st.builds(
    Expect,
    st.dictionaries(texts, values, max_size=3),
    st.lists(names, max_size=2).map(tuple),
    st.none() | texts,
    flags,
    flags,
    st.none() | texts,
)
scenarios = st.builds(
    Scenario,
    texts,
    names,
    st.integers(0, 2**32 - 1),
    st.lists(st.builds(Turn, texts, expects, st.booleans()), min_size=1, max_size=2).map(tuple),
    texts,
    st.dictionaries(texts, texts, max_size=2),
    st.lists(texts, max_size=2).map(tuple),
    st.lists(texts, max_size=2).map(tuple),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(scenario=scenarios)
def test_any_scenario_is_read_back_as_it_was_written(tmp_path_factory, scenario):
    path = tmp_path_factory.getbasetemp() / "round_trip.yaml"
    write_scenario(scenario, path)
    assert repr(replace(load_scenario(path), path=None)) == repr(scenario)


def test_a_reader_of_yaml_1_1_sees_the_same_values(tmp_path):
    inputs = ["no", "On", "y", "007", "1:30", "1_000", "~", "=", "2024-01-02", ".inf"]
    turns = tuple(Turn(text, Expect({"tiny": 1e-9})) for text in inputs)
    write_scenario(Scenario("n", "g", turns=turns), tmp_path / "s.yaml")
    document = YAML(typ="safe").load("%YAML 1.1\n---\n" + (tmp_path / "s.yaml").read_text())
    assert document["turns"] == [{"input": i, "expect": {"facts": {"tiny": 1e-9}}} for i in inputs]


@pytest.fixture
def folder(tmp_path):
    write_scenario(MINING, tmp_path / "b.yaml")
    write_scenario(replace(MINING, name="Smelting"), tmp_path / "deep" / "furnace.YML")
    (tmp_path / ".github").mkdir()
    (tmp_path / ".github" / "ci.yml").write_text("on: push")
    (tmp_path / "notes.txt").write_text("not a scenario")
    return tmp_path


def test_folders_are_searched_deeply_and_a_file_counts_once(folder):
    found = find_scenarios([folder, folder / "deep" / ".." / "b.yaml"])
    assert [scenario.name for scenario in found] == [MINING.name, "Smelting"]


@pytest.mark.parametrize("name", ["Smelting", "furnace"])
def test_a_scenario_is_chosen_by_name_or_file_stem(folder, name):
    assert [scenario.name for scenario in find_scenarios([folder], name)] == ["Smelting"]


def test_finding_nothing_is_an_error(folder):
    with pytest.raises(PlayprobeError, match="nearest: 'Smelting'"):
        find_scenarios([folder], "smelt")
    with pytest.raises(PlayprobeError, match=r"cannot read .*gone\.yaml: No such file"):
        find_scenarios([folder / "gone.yaml"])
    (folder / "empty").mkdir()
    with pytest.raises(PlayprobeError, match="no scenario"):
        find_scenarios([folder / "empty"])
