"""What is one edit, what is two, and what is none."""

import time

import pytest


def function(*lines):
    return "def step(self, action):\n" + "".join(f"    {line}\n" for line in lines)


def test_adjacent_changed_lines_are_two_edits(update):
    found = update(function("hp -= 3", "gold += 1"), function("hp -= 4", "gold += 2"))
    assert found.texts == ["`hp -= 3` became `hp -= 4`", "`gold += 1` became `gold += 2`"]
    assert found.without(0) == function("hp -= 3", "gold += 2")
    assert (found.edits[0].old_numbers, found.edits[0].new_numbers) == ((3,), (4,))


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (
            "a.py",
            "def f(a,b):\n  'Old.'\n  return g('x',[1,2])",
            'def f(\n    a, b,\n):\n    """New."""\n'
            '    return (g(  # why\n        "x",\n        [1, 2,],\n    ))\n',
        ),
        ("a.py", "x = 'ab'\r\n", "x = ('a'\n     'b')\n"),
        ("a.py", "(x, y) = (1, 2)\nz = (1, 2, 3, 4, 5)", "x, y = 1, 2\nz = 1, 2, 3, 4, 5"),
        ("a.py", "from m import a, b\n", "from m import (\n    a,\n    b,\n)\n"),
        (
            "a.c",
            "#define A 1\nint f(){if(a)b();}",
            "#define A 1 // x\nint f() {\n  if (a) { b(); }\n}",
        ),
        ("a.yaml", "a: {b: [x, 1]}\n", "# Why.\na:\n  b:\n    - 'x'\n    - 1\n"),
        ("a.json", '{"a":[1,2]}', '{\n  "a": [1, 2]\n}\n'),
        ("a.ini", "[a]\nb=1\n", "; Why.\n[a]\n\nb = 1\n"),
    ],
)
def test_layout_comments_quotes_and_docstrings_are_no_edit(update, file, old, new):
    assert update(old, new, file).edits == []


def test_indentation_and_brackets_that_mean_something_are_edits(update):
    assert update(
        function("if a:", "    b()", "c()"), function("if a:", "    b()", "    c()")
    ).edits
    assert update("x = (a + b) * c", "x = a + b * c").edits
    assert update("x = (a,)", "x = (a)").edits
    assert update("x = y[a,]", "x = y[a]").edits


def test_each_entry_of_a_table_is_an_edit(update):
    found = update('COST = {"axe": 1, "bow": 2}', 'COST = {"axe": 3, "bow": 4, "cap": 5}')
    assert found.texts == [
        "COST.axe: 1 became 3",
        "COST.bow: 2 became 4",
        'added `"cap": 5` to COST',
    ]
    assert found.without(0, 2) == 'COST = {"axe": 1, "bow": 4}'


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.yaml", "table:\n  uses: {wood: N}\n"),
        ("a.json", '{"table": {"uses": {"wood": N}}}'),
        ("a.toml", "[table.uses]\nwood = N\n"),
        ("a.ini", "[table.uses]\nwood = N\n"),
    ],
)
def test_data_is_split_by_key(update, file, text):
    found = update(text.replace("N", "2"), text.replace("N", "3"), file)
    assert found.texts == ["table.uses.wood: 2 became 3"]


def test_other_text_is_split_by_row_and_keeps_its_line_endings(update):
    found = update(b"wolf,3\r\nbear,5\r\n", b"wolf,4\r\nbear,6\r\n", "foes.csv")
    assert [edit.place for edit in found.edits] == ["wolf", "bear"]
    assert found.without(1) == "wolf,4\r\nbear,5\r\n"


def test_binary_and_broken_files_are_one_edit_each(update):
    found = update(
        {"a.png": b"\0a", "b.py": "x = 1\ny = 1"}, {"a.png": b"\0b", "b.py": "x = (2\ny = 2"}
    )
    assert [(edit.text, edit.opaque) for edit in found.edits] == [
        ("changed a.png", True),
        ("changed b.py", True),
    ]
    assert "b.py" in found.split.notices[0]


def test_a_condition_and_its_body_are_apart(update):
    found = update(function("if hp > 1:", "    gold += 1"), function("if hp > 2:", "    gold += 5"))
    assert found.without(0) == function("if hp > 1:", "    gold += 5")


def test_a_new_first_branch_is_one_edit(update):
    old = function('if action == "dig":', "    gold += 1")
    new = function('if action == "eat":', "    food -= 1", 'elif action == "dig":', "    gold += 2")
    found = update(old, new)
    assert len(found.edits) == 2
    assert found.without(0) == old.replace("1", "2")


def test_a_wrapped_or_moved_block_is_one_edit(update):
    old = function("dig()", "eat()", "nap()", "hp = 1")
    wrapped = update(old, function("if awake:", "    dig()", "    eat()", "nap()", "hp = 2"))
    assert wrapped.without(0) == old.replace("1", "2")
    assert update(old, function("eat()", "nap()", "hp = 1", "dig()")).texts == ["moved `dig()`"]


def test_a_condition_turned_round_is_one_edit(update):
    old = function("if hp:", "    dig()", "else:", "    nap()")
    assert len(update(old, function("if not hp:", "    nap()", "else:", "    dig()")).edits) == 1


def test_an_import_from_another_module_is_one_edit(update):
    assert len(update("from cave import Bat\n", "from cave.foes import Bat\n").edits) == 1


def test_a_change_inside_a_moved_function_is_its_own_edit(update):
    a, b = "def a():\n    return 1\n", "def b():\n    return 2\n"
    found = update(a + b, b.replace("2", "3") + a.replace("1", "4"))
    assert sorted(text.split()[0] for text in found.texts) == ["`return", "`return", "moved"]


def test_a_rename_is_set_aside_across_files(update):
    def files(name, damage):
        return {
            "rules.py": f"def {name}(hp):\n    return hp\n",
            "game.py": f"from rules import {name}\n" + function(f"hp = {name}(hp) - {damage}"),
        }

    found = update(files("clamp", 3), files("limit", 4))
    rename = found.texts.index("renamed `clamp` to `limit`")
    assert len(found.edits) == 2
    for name in ("game.py", "rules.py"):
        assert found.without(rename, file=name) == files("clamp", 4)[name]
        assert found.without(1 - rename, file=name) == files("limit", 3)[name]


def test_a_local_is_renamed_within_its_function(update):
    other = "def other(n, total):\n    return n + total\n"
    found = update(
        other + function("n = 1", "return n + 2"), other + function("total = 1", "return total + 3")
    )
    assert found.texts[0] == "renamed `n` to `total`"
    assert found.without(0) == other + function("n = 1", "return n + 3")


def test_calling_another_function_is_no_rename(update):
    found = update(
        function("a = min(a, 1)", "b = min(b, 2)"), function("a = max(a, 1)", "b = max(b, 2)")
    )
    assert len(found.edits) == 2


def test_a_new_function_goes_with_its_caller(update):
    found = update(function("hp -= 1"), "def harm():\n    return 2\n" + function("hp -= harm()"))
    assert [(edit.line, len(edit.pieces)) for edit in found.edits] == [(4, 2)]


def test_users_of_one_definition_stay_apart_and_it_stays_while_needed(update):
    plain, shared = function("hp -= 1", "gold += 1"), "N = 2\n" + function("hp -= N", "gold += N")
    added = update(plain, shared)
    assert added.without(0) == "N = 2\n" + function("hp -= 1", "gold += N")
    assert added.without(0, 1) == plain
    assert update(shared, plain).without(0) == "N = 2\n" + function("hp -= N", "gold += 1")


def test_a_new_file_goes_with_its_import_and_user(update):
    new = {
        "game.py": "from loot import roll\n" + function("gold += roll()"),
        "loot.py": "def roll(): ...",
    }
    found = update(function("gold += 1"), new)
    assert len(found.edits) == 1
    assert found.without(0, file="loot.py") is None


def test_a_new_parameter_goes_with_its_uses_and_callers(update):
    old = "def hit(hp):\n    return hp - 1\n" + function("hp = hit(hp)", "gold = 1")
    new = "def hit(hp, by):\n    return hp - by\n" + function("hp = hit(hp, 2)", "gold = 2")
    assert update(old, new).without(0) == old.replace("gold = 1", "gold = 2")


def test_an_id_survives_other_edits_and_layout_but_not_another_value(update):
    old = function("hp -= 3")
    (edit,) = update(old, function("hp -= 4")).edits
    assert update(old, "x = 1\n\n" + function("hp  -=  4  # ouch")).edits[1].id == edit.id
    assert update(old, function("hp -= 5")).edits[0].id != edit.id


def test_docs_and_tests_are_one_edit_a_file_and_not_play(update):
    found = update("a = 1\nb = 1\n", "a = 2\nb = 2\n", "tests/test_game.py")
    assert [edit.is_play for edit in found.edits] == [False]
    assert found.without(0) == "a = 1\nb = 1\n"


def test_hundreds_of_edits_in_one_function_split_quickly(update):
    old, new = (function(*(f"self.v{n} += {n + by}" for n in range(300))) for by in (0, 1))
    start = time.process_time()
    assert len(update(old, new).edits) == 300
    assert time.process_time() - start < 1
