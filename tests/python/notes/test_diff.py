"""The diff of two versions names the code and the data that changed, and nothing else."""

import pytest

from playprobe.edits.plain_diff import diff
from playprobe.edits.plain_diff.diff import SourceDiff, diff_versions

GAME = '''\
"""A game."""
COSTS = {"sword": {"stone": 1, "wood": 1}, "table": {"wood": 2}}


class Furnace:
    FUEL = 10

    def take(self):
        """Empties it."""
        self.check()
        return self.output  # All of it.
'''


@pytest.fixture
def compare(tmp_path):
    def run(name, old, new):
        for version, content in (("old", old), ("new", new)):
            path = tmp_path / version / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is not None:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return diff_versions(tmp_path / "old", tmp_path / "new")

    return run


def test_a_changed_line_is_found_with_its_function(compare):
    found = compare("src/game.py", GAME, GAME.replace("self.output", "None"))
    assert found == SourceDiff(
        {"src/game.py": {11}}, {"src/game.py": {11}}, {"src/game.py": {"Furnace.take"}}
    )


def test_a_changed_line_brings_the_names_around_it(compare):
    code = (
        "def wave(it):\n    if it is lamp:\n        glow()\n    elif it is rod:\n        gap = %d\n"
    )
    assert compare("game.py", code % 1, code % 2).surroundings == ["gap wave it rod"]


def test_a_nested_function_has_the_name_that_traces_give_it(compare):
    code = "def outer():\n    def inner():\n        return %d\n    return inner\n"
    assert compare("game.py", code % 1, code % 2).functions == {"game.py": {"outer.inner"}}


def test_comments_docstrings_and_spacing_are_no_change(compare):
    new = GAME.replace("Empties", "\nClears").replace("All of", "Only").replace(" = ", "=")
    assert compare("game.py", GAME, new.replace("\n", "\r\n")) == SourceDiff()


def test_a_deletion_marks_the_next_line_of_code(compare):
    assert compare("game.py", GAME, GAME.replace("self.check()", "")).lines == {"game.py": {11}}


def test_all_the_code_of_a_new_file_is_changed(compare):
    assert compare("game.py", None, GAME).lines == {"game.py": {2, 5, 6, 8, 10, 11}}


def test_tables_and_constants_in_code_give_names(compare):
    found = compare("game.py", GAME, GAME.replace('"stone": 1', '"stone": 2').replace("10", "8"))
    assert found.names == ["COSTS sword stone", "Furnace FUEL"]
    assert not found.functions


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.yaml", "make:\n  sword: {uses: {wood: 1, stone: @}}\n", "make sword uses stone"),
        ("a.json", '[{"name": "cow", "hp": 3}, {"name": "zombie", "hp": @}]', "zombie hp"),
        ("a.toml", "[zombie]\nhp = 3\ndamage = @\n", "zombie damage"),
        ("a.csv", "mob;hp;damage\ncow;3;0\nzombie;5;@\n", "zombie damage"),
        ("a.ini", "[zombie]\nhp = 3\ndamage = @\n", "zombie damage"),
        ("a.lua", "cow_hp = 3\nzombie.damage = @\n", "zombie damage"),
        ("broken.json", '{"cow": 3,\n"zombie": @,', "zombie"),
    ],
)
def test_a_changed_value_gives_the_keys_that_lead_to_it(compare, name, text, expected):
    assert compare(name, text.replace("@", "1"), text.replace("@", "2")).names == [expected]


@pytest.mark.parametrize("name", ["sprite.png", "CHANGELOG.md", ".git/index", "broken.py"])
def test_what_is_neither_code_nor_data_is_passed_over(compare, name):
    start = b"\0" if name.endswith("png") else b""
    assert compare(name, start + b"old ( text", start + b"new ( text") == SourceDiff()


def test_a_file_over_the_limit_gets_a_notice(compare, monkeypatch):
    monkeypatch.setattr(diff, "MAX_PARSED_BYTES", 10)
    found = compare("game.py", GAME, GAME + "x = 1\n")
    assert not found.lines
    assert "such as game.py" in found.notices[0]


def test_yaml_that_holds_itself_is_compared_by_lines(compare):
    assert compare("a.yaml", "a: &a [*a]\nhp: 1\n", "a: &a [*a]\nhp: 2\n").names == ["hp"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_c_is_compared_without_its_comments_spacing_or_line_ends(tmp_path, line_end):
    sources = {
        "old": 'int price(void) {\n  puts("//");\n  return add(1,\n    5);\n}\n',
        "new": 'int price(void){ /* A\n  sale. */ puts( "//" );\n  return add(1, // So.\n 6);\n}\n',
    }
    for version, source in sources.items():
        (tmp_path / version).mkdir()
        text = source.replace("\n", line_end if version == "new" else "\n")
        (tmp_path / version / "shop.c").write_bytes(text.encode())
    compiled = {"shop.c": dict.fromkeys((2, 3, 5), "price")}
    diff = diff_versions(tmp_path / "old", tmp_path / "new", compiled)
    assert (diff.lines, diff.playable) == ({"shop.c": {4}}, {"shop.c": {3}})
    assert diff.functions == {"shop.c": {"price"}}
