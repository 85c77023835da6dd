"""Seeded random updates in every language: any mix parses, and undoing all gives the old tokens."""

import copy
import json
import random
import re
import tomllib

import pytest
from ruamel.yaml import YAML

from playprobe.edits.changes import compare
from playprobe.edits.parsing import parse
from playprobe.edits.rendering import render

SEEDS = range(20)
NAMES = ["hp", "gold", "wood", "food", "luck"]


def value(rng, depth=2):
    roll = rng.random()
    if depth and roll < 0.35:
        return {key: value(rng, depth - 1) for key in rng.sample(NAMES, rng.randint(0, 4))}
    if depth and roll < 0.6:
        return [value(rng, depth - 1) for _ in range(rng.randint(0, 4))]
    return rng.choice([rng.randint(0, 9), rng.choice(NAMES)])


def change_value(rng, old):
    if rng.random() < 0.15:
        return value(rng)
    if not isinstance(old, dict | list):
        return old
    entries = old.items() if isinstance(old, dict) else enumerate(old)
    kept = [(key, change_value(rng, each)) for key, each in entries if rng.random() > 0.2]
    if rng.random() < 0.3:
        kept.insert(rng.randint(0, len(kept)), (rng.choice(NAMES), value(rng, 1)))
    if rng.random() < 0.15:
        rng.shuffle(kept)
    return dict(kept) if isinstance(old, dict) else [each for _, each in kept]


def condition(rng):
    return f"{rng.choice(NAMES)} > {rng.randint(0, 9)}"


def statement(rng, depth):
    """A kind, its text or value, and its branches as [condition, block]."""
    roll = rng.random()
    if depth and roll < 0.3:
        branches = [[condition(rng), block(rng, depth - 1)] for _ in range(rng.randint(1, 3))]
        return ["if", None, branches + [["", block(rng, depth - 1)]] * (rng.random() < 0.4)]
    if depth and roll < 0.4:
        return ["while", None, [[condition(rng), block(rng, depth - 1)]]]
    if roll < 0.55:
        return ["table", [value(rng)], []]
    return ["set", f"{rng.choice(NAMES)} = {rng.choice(NAMES)} + {rng.randint(0, 9)}", []]


def block(rng, depth):
    return [statement(rng, depth) for _ in range(rng.randint(0, 4))]


def change_block(rng, statements):
    for each in statements:
        kind, text, branches = each
        each[1] = [change_value(rng, text[0])] if kind == "table" else text
        for branch in branches:
            branch[0] = condition(rng) if branch[0] and rng.random() < 0.15 else branch[0]
            change_block(rng, branch[1])
        if kind == "if" and rng.random() < 0.2:
            branches.insert(rng.randrange(len(branches)), [condition(rng), block(rng, 0)])
        if kind == "if" and len(branches) > 2 and rng.random() < 0.3:
            del branches[rng.randrange(len(branches))]
    at, roll = rng.randint(0, len(statements)), rng.random()
    if roll < 0.2:
        statements.insert(at, statement(rng, 1))
    elif roll < 0.4:
        del statements[at : at + rng.randint(1, 3)]
    elif roll < 0.5:
        statements[at:] = [["if", None, [[condition(rng), statements[at:]]]]]
    elif roll < 0.6:
        rng.shuffle(statements)


def literal(rng, suffix, item):
    if not isinstance(item, dict | list):
        return json.dumps(item)
    is_keyed = isinstance(item, dict) and suffix not in (".c", ".cpp", ".cs")
    form = "{} = {}" if suffix in (".lua", ".toml") else '"{}": {}'
    entries = item.items() if isinstance(item, dict) else enumerate(item)
    parts = [(key, literal(rng, suffix, each)) for key, each in entries]
    parts = [form.format(*part) if is_keyed else part[1] for part in parts]
    is_tall = parts and rng.random() < 0.3 and suffix != ".toml"
    inner = "".join(f"\n  {part}," for part in parts) + "\n" if is_tall else ", ".join(parts)
    return f"{{{inner}}}" if is_keyed or suffix in (".c", ".cpp", ".cs", ".lua") else f"[{inner}]"


def write_block(rng, suffix, statements, indent, step):
    is_indented = suffix in (".py", ".gd")
    comment = " # so" if is_indented else " -- so" if suffix == ".lua" else " // so"
    end = "" if is_indented or suffix == ".lua" else ";"
    lines = []
    for kind, text, branches in statements:
        if kind == "table":
            start = (
                "int bag[]"
                if suffix in (".c", ".cpp")
                else "int[] bag"
                if suffix == ".cs"
                else "bag"
            )
            text = f"{start} = {literal(rng, suffix, text[0])}"
        if text:
            lines.append(indent + text + end + comment * (rng.random() < 0.2))
        for at, (test, body) in enumerate(branches):
            inner = write_block(rng, suffix, body, indent + step, step)
            is_short = len(body) == 1 and body[0][0] == "set" and rng.random() < 0.5
            other = "elif" if is_indented else "elseif" if suffix == ".lua" else "else if"
            word = "else" if not test else other if at else kind
            if is_indented:
                head = f"{indent}{word} {test}".rstrip() + ":"
                lines += [f"{head} {inner[0].strip()}"] if is_short else [head, *inner]
            elif suffix == ".lua":
                then = "" if not test else "do" if kind == "while" else "then"
                lines += [f"{indent}{word} {test} {then}", *inner]
                lines += [f"{indent}end"] * (at == len(branches) - 1)
            else:
                head = indent + word + f" ({test})" * bool(test)
                lines += [head, *inner] if is_short else [f"{head} {{", *inner, f"{indent}}}"]
    return lines or [f"{indent}pass"] * is_indented


def write_code(rng, suffix, functions):
    step = "\t" if suffix == ".gd" else rng.choice(["  ", "    "])
    head, end = {
        ".py": ("def {}():", ""),
        ".gd": ("func {}():", ""),
        ".lua": ("function {}()", "end"),
        ".js": ("function {}() {{", "}"),
    }.get(suffix, ("void {}() {{", "}"))
    lines = []
    for name, body in functions:
        lines += [head.format(name), *write_block(rng, suffix, body, step, step), end]
    return "\n".join(["class Game {", *lines, "}"] if suffix == ".cs" else lines) + "\n"


def write_yaml(item, indent, step):
    if not item or not isinstance(item, dict | list) or len(str(item)) < 16:
        return f" {json.dumps(item)}"
    if isinstance(item, list):
        rows = (write_yaml(each, indent + "  ", step).lstrip() for each in item)
        return "".join(f"\n{indent}- {row}" for row in rows)
    rows = ((key, write_yaml(each, indent + step, step)) for key, each in item.items())
    return "".join(f"\n{indent}{key}:{row}" for key, row in rows)


def write_data(rng, suffix, tables):
    if suffix == ".json":
        return json.dumps(tables, indent=rng.choice([None, 2]))
    if suffix == ".yaml":
        return write_yaml(tables, "", rng.choice(["  ", "    "])).lstrip() + "\n"
    lines = []
    for name, table in tables.items():
        lines += [f"[{name}]", *(f"{k} = {literal(rng, suffix, v)}" for k, v in table.items())]
    return "\n".join(lines) + "\n"


def random_update(rng, suffix):
    if suffix in (".json", ".yaml", ".toml", ".ini"):
        old = {name: {key: value(rng) for key in rng.sample(NAMES, 3)} for name in "abc"}
        new = {name: change_value(rng, old.get(name, old["a"])) for name in rng.sample("abcd", 3)}
        new = {name: each if isinstance(each, dict) else {} for name, each in new.items()}
        return [write_data(rng, suffix, each) for each in (old, new)]
    old = [[name, block(rng, 2)] for name in ("reset", "step", "facts")]
    new = copy.deepcopy(old)
    for _, body in new:
        change_block(rng, body)
    if rng.random() < 0.3:
        rng.shuffle(new)
    return [write_code(rng, suffix, each) for each in (old, new)]


def assert_parses(file, text):
    readers = {
        "py": lambda: compile(text, file, "exec"),
        "json": lambda: json.loads(text),
        "yaml": lambda: YAML(typ="safe").load(text),
        "toml": lambda: tomllib.loads(text),
    }
    readers.get(file.partition(".")[2], lambda: None)()
    source = parse(file, text.encode())
    assert source, text
    assert all(unit.kind != "ERROR" for unit in source.root.descendants()), text


@pytest.mark.parametrize(
    "suffix", [".py", ".gd", ".c", ".cpp", ".cs", ".js", ".lua", ".json", ".yaml", ".toml", ".ini"]
)
def test_any_mix_parses_and_undoing_all_gives_the_old_tokens(update, suffix):
    file = f"game{suffix}"
    for seed in SEEDS:
        rng = random.Random(seed)
        texts = random_update(rng, suffix)
        old, new = (parse(file, text.encode()) for text in texts)
        pair, changes = compare(old, new)
        assert parse(file, render(pair, set(changes))).texts == old.texts, seed
        assert parse(file, render(pair, set())).texts == new.texts, seed

        found = update(*texts, file)
        everything = range(len(found.edits))
        assert parse(file, found.without(*everything).encode()).texts == old.texts, seed
        assert len({edit.id for edit in found.edits}) == len(found.edits)
        assert all(re.fullmatch("[0-9a-f]{6}", edit.id) for edit in found.edits)
        for _ in range(6):
            assert_parses(file, found.without(*(at for at in everything if rng.random() < 0.5)))
