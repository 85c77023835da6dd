"""Reads a file into units with tree-sitter."""

import ast
import re
import textwrap
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from tree_sitter import Node, Parser

from playprobe.edits import languages
from playprobe.edits.bindings import bound_names, declared_name
from playprobe.edits.languages import JAVASCRIPT, LUA, PYTHON, TOML, YAML
from playprobe.edits.rows import parse_rows
from playprobe.edits.tree import Group, Source, Style, TokenKind, Unit

MAX_FILE_BYTES = 1 << 20

_LAYOUT = frozenset({"comment", "line_continuation", "hash_bang_line", "html_comment", "\n"})
_NAMES = ("identifier", "name", "bare_key")
_NUMBERS = frozenset(
    {"integer", "float", "number", "number_literal", "integer_literal", "real_literal"}
    | {"integer_scalar", "float_scalar"}
)
_BRANCHES = frozenset({"elif_clause", "else_clause", "elseif_statement", "else_statement"})
# Their statements follow a header, in no node of their own.
_HEADED = frozenset(
    {"case_statement", "switch_case", "switch_default", "switch_section"}
    | {"preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif"}
    | {"table", "table_array_element"}
)
_WRAPPERS = frozenset({"decorated_definition", "template_declaration", "export_statement"})
# Directly inside these, brackets around an expression mean nothing.
_WHOLE_EXPRESSIONS = frozenset(
    {"assignment", "augmented_assignment", "return_statement", "if_statement", "elif_clause"}
    | {"while_statement", "keyword_argument", "pair", "argument_list", "assert_statement"}
    | {"expression_statement", "list", "for_statement"}
)
_MACRO_TOKEN = re.compile(
    rb"""//.*|/\*.*?\*/|\\\n|(?P<string>"(?:\\.|[^"\\])*")|(?P<name>[A-Za-z_]\w*)"""
    rb"|(?P<number>\.?\d[\w.]*)|(?P<sign>\S)"
)


def parse(file: str, content: bytes) -> Source | None:
    """None for a file that is binary or too large, or that does not parse."""
    if len(content) > MAX_FILE_BYTES or b"\0" in content:
        return None
    content = content.replace(b"\r\n", b"\n")
    language = languages.BY_SUFFIX.get(PurePosixPath(file).suffix.lower())
    if language is None:
        return parse_rows(file, content)
    root = Parser(languages.grammar(language)).parse(content).root_node
    if root.has_error and not language.has_macros:
        return None
    try:
        return _Reader(Source(file, language, content)).read(root)
    except RecursionError:
        return None


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._language = source.language
        self._end = 0  # Of the last token, so that no unit takes in the comments after it.
        self._unit = source.root = Unit(source, "file", None, 0, 0)

    def read(self, root: Node) -> Source:
        if self._language.is_data and self._language is not TOML:
            self._walk(root)
        else:
            self._add_group("file", "block", _code(root))
        self._unit.end, self._unit.last = len(self._source.content), len(self._source.texts)
        return self._source

    def _token(self, text: str, kind: TokenKind, start: int) -> None:
        source = self._source
        source.texts.append(text)
        source.kinds.append(kind)
        source.starts.append(start)
        source.owners.append(self._unit)

    def _text(self, node: Node) -> str:
        return self._source.content[node.start_byte : node.end_byte].decode(
            errors="surrogateescape"
        )

    def _walk(self, node: Node) -> None:
        kind, language = node.type, self._language
        if kind in language.strings and node.is_named:
            self._add_string(node)
        elif not node.child_count:
            self._add_leaf(node, kind)
        elif kind in language.blocks:
            self._add_group(kind, "block", _code(node))
        elif kind in language.tables:
            self._add_group(kind, "table", _code(node))
        elif kind in language.arguments and self._is_spread(node):
            style: Style = "table" if kind == "tuple" else "arguments"
            self._add_group(kind, style, _code(node), is_marked=not _needs_no_brackets(node))
        elif kind == "if_statement":
            self._add_branches(node)
        elif kind in _HEADED:
            self._add_headed(node)
        elif kind == "import_from_statement":
            self._add_import(node)
        elif kind not in _LAYOUT:
            if kind in language.functions and not self._unit.groups:
                self._note_function(node)
            self._walk_children(node, kind)

    def _walk_children(self, node: Node, kind: str) -> None:
        children = node.children
        if len(children) > 2 and children[-1].type in ")]}":
            children = _code(node)
            is_bare = kind == "parenthesized_expression" and self._language is PYTHON
            if (is_bare and node.parent and node.parent.type in _WHOLE_EXPRESSIONS) or (
                _needs_no_brackets(node)
            ):
                children = children[1 : -2 if children[-2].type == "," else -1]
            elif children[-2].type == "," and kind != "subscript":
                is_single = len(children) <= 4 and "tuple" in kind
                children = children if is_single else [*children[:-2], children[-1]]
            for child in children:
                self._walk(child)
            self._end = node.end_byte
        else:
            for child in children:
                self._walk(child)

    def _add_leaf(self, node: Node, kind: str) -> None:
        start, end = node.start_byte, node.end_byte
        if kind in _LAYOUT or start == end:
            return
        self._end = end
        if kind == "preproc_arg":
            for found in _MACRO_TOKEN.finditer(self._source.content, start, end):
                if part := found.lastgroup:
                    text = found[0].decode(errors="surrogateescape")
                    text = text[:-1] if part == "string" else text
                    self._token(text, part, found.start())  # type: ignore[arg-type]
        elif kind.endswith(_NAMES):
            self._token(self._text(node), "name", start)
        elif kind in _NUMBERS:
            self._token(self._text(node).lower().replace("_", ""), "number", start)
        elif not (kind == ";" and self._language is JAVASCRIPT) and not (
            kind in ("-", "---") and self._language is YAML
        ):
            self._token(self._text(node), "sign", start)

    def _add_string(self, node: Node) -> None:
        text = self._text(node)
        if "\n" in text and not self._language.is_indented & self._language.is_data:
            self._source.verbatim.append((node.start_byte, node.end_byte))
        if self._language is not PYTHON:
            self._token(f'"{_unquoted(node.type, text)}', "string", node.start_byte)
        elif (value := _python_string(text, node.type)) is not None:
            self._token(f'"{value}', "string", node.start_byte)
        else:
            for child in node.children:
                if child.type == "string_start":
                    self._token(self._text(child).rstrip("'\"").lower(), "sign", child.start_byte)
                elif child.type == "string_content":
                    self._token(f'"{self._text(child)}', "string", child.start_byte)
                elif child.type == "interpolation":
                    self._add_interpolation(child)
                elif child.type == "string":
                    self._add_string(child)
        self._end = node.end_byte - (len(text) - len(text.rstrip("\n ")))

    def _add_interpolation(self, node: Node) -> None:
        for child in node.children:
            if child.type == "format_specifier" and child.named_child_count == 0:
                self._token(self._text(child), "sign", child.start_byte)
            else:
                self._walk(child)

    def _is_spread(self, node: Node) -> bool:
        """Whether each argument starts a line. A long tuple is a table on one line too."""
        if node.type == "tuple" and node.named_child_count > 4:
            return True
        if self._source.content.find(b"\n", node.start_byte, node.end_byte) < 0:
            return False
        code = _code(node)
        rows = [self._source.line(child.start_byte) for child in code if child.is_named]
        return code[0].type == "(" and len(rows) > 1 and len(set(rows)) == len(rows)

    def _open(self, kind: str, style: Style, start: int, *, is_marked: bool = True) -> Group:
        group = Group(self._unit, kind, style, start, len(self._source.texts))
        self._unit.groups.append(group)
        if is_marked:
            self._mark(group, opens=True)
        return group

    def _close(self, group: Group, *, is_marked: bool = True) -> None:
        if is_marked:
            self._mark(group, opens=False)
        group.end, group.last = self._end, len(self._source.texts)

    def _mark(self, group: Group, *, opens: bool) -> None:
        """Writes brackets, the same whatever the layout."""
        is_round = group.style == "arguments" or group.kind == "tuple"
        is_square = group.kind.endswith(("list", "array", "sequence")) and group.style != "block"
        pair = "()" if is_round else "[]" if is_square or "sequence" in group.kind else "{}"
        self._token(pair[not opens], "mark", max(group.start, self._end - 1))

    def _add_group(
        self, kind: str, style: Style, nodes: Sequence[Node], *, is_marked: bool = True
    ) -> None:
        is_bracketed = len(nodes) > 1 and nodes[0].type in ("(", "[", "{")
        begin = nodes[0].start_byte if is_bracketed else self._end
        group = self._open(kind, style, begin, is_marked=is_marked)
        inner = nodes[1:-1] if is_bracketed else nodes
        if is_bracketed:
            self._end = nodes[0].end_byte
        start = inner[0].start_byte if inner else self._end
        for at, node in enumerate(inner):
            if node.type in (",", ";") or node.type == "empty_statement":
                if style == "block" and group.units and not self._language.is_indented:
                    group.units[-1].end = node.end_byte  # As after a C struct.
                if style != "block" or not self._language.is_indented:
                    self._end = node.end_byte
            elif self._is_filler(node):
                filler = Unit(self._source, node.type, group, node.start_byte, 0, role="filler")
                filler.end = self._end = node.end_byte
                group.fillers.append(filler)
            else:
                if at and (style == "arguments" or kind == "tuple"):
                    self._token(",", "mark", self._end - 1)
                unit = self._begin(group, node.type, node.start_byte)
                self._walk(node)
                self._finish(unit, node)
                if style != "arguments" and kind != "tuple":
                    self._token(";", "mark", self._end - 1)
        group.inside = (start, self._end)
        if is_bracketed:
            self._end = nodes[-1].end_byte
        self._close(group, is_marked=is_marked)

    def _is_filler(self, node: Node) -> bool:
        if node.type == "expression_statement" and self._language.is_indented:
            only = node.children[0]
            is_text = node.child_count == 1 and only.type in ("string", "concatenated_string")
            return is_text and all(each.type != "interpolation" for each in only.children)
        return node.type == "pass_statement"

    def _begin(self, group: Group, kind: str, start: int) -> Unit:
        owner = group.owner
        unit = Unit(self._source, kind, group, start, len(self._source.texts))
        unit.index = len(group.units)
        unit.in_function = owner.in_function or owner.role == "function"
        group.units.append(unit)
        self._unit = unit
        return unit

    def _finish(self, unit: Unit, node: Node | None) -> None:
        assert unit.group
        unit.end, unit.last = max(self._end, unit.start), len(self._source.texts)
        self._unit = unit.group.owner
        if node is None:
            return
        if unit.kind in _WRAPPERS:
            node = node.named_children[-1] if node.named_child_count else node
        if node.type in self._language.imports or unit.group.style == "imports":
            unit.role = "import"
        elif node.type in self._language.classes:
            name = node.child_by_field_name("name")
            unit.role, unit.name = "class", self._text(name) if name else ""
        elif not unit.name and (unit.is_entry or unit.role or not unit.in_function):
            unit.name = declared_name(unit)
        if unit.kind == "import_from_statement":
            head = self._source.texts[unit.first : unit.groups[0].first]
            unit.name = " ".join(head)
        elif unit.role == "import":
            unit.name = " ".join(bound_names(unit))

    def _note_function(self, node: Node) -> None:
        """A function that is passed to something, within another, is no unit of its own."""
        name = node.child_by_field_name("name")
        declarator = node.child_by_field_name("declarator")
        while declarator:
            name = declarator
            declarator = name.child_by_field_name("declarator")
            if not declarator and name.type == "reference_declarator":
                declarator = name.named_children[-1]
        if name or not self._unit.in_function:
            self._unit.role = "function"
        if name:
            self._unit.name = re.sub("::?", ".", self._text(name))

    def _add_headed(self, node: Node) -> None:
        code = _code(node)
        ends = (at for at, each in enumerate(code) if each.type in (":", "]", "]]"))
        if node.type.startswith("preproc"):
            count = 1 if node.type == "preproc_else" else 2
        else:
            count = next(ends, len(code) - 1) + 1
        rest = [each for each in code[count:] if each.type.startswith(("#endif", "preproc_el"))]
        for child in code[:count]:
            self._walk(child)
        self._add_group(node.type, "block", code[count : len(code) - len(rest)])
        for child in rest:
            self._walk(child)

    def _add_import(self, node: Node) -> None:
        code = _code(node)
        count = [each.type for each in code].index("import") + 1
        for child in code[:count]:
            self._walk(child)
        self._add_group("imports", "imports", code[count:], is_marked=False)

    def _add_branches(self, node: Node) -> None:
        """An `if` becomes a flat run of branches, however the grammar nests them."""
        group = self._open("if", "branches", node.start_byte)
        for nodes in _branches(node):
            unit = self._begin(group, "branch", nodes[0].start_byte)
            words = 2 if [each.type for each in nodes[:2]] == ["else", "if"] else 1
            if words == 1 and nodes[0].type == "else":
                unit.kind = unit.role = unit.name = "else"
            self._token(unit.role or "if", "sign", unit.start)
            self._end = nodes[words - 1].end_byte
            for child in nodes[words:]:
                is_bare = child is nodes[-1] and child.type not in self._language.blocks
                if is_bare and self._language.elif_word == "else if":
                    self._add_group("bare", "block", [child])
                else:
                    self._walk(child)
            self._finish(unit, None)
        group.inside = (node.start_byte, self._end)
        self._close(group)
        if self._language is LUA:
            self._end = node.end_byte


def _code(node: Node) -> list[Node]:
    return [child for child in node.children if child.type not in _LAYOUT]


def _needs_no_brackets(node: Node) -> bool:
    """As in `return (x, y)`."""
    if node.type not in ("tuple", "tuple_pattern") or not node.parent:
        return False
    is_several = sum(child.is_named for child in _code(node)) > 1
    return is_several and node.parent.type in ("return_statement", "assignment", "for_statement")


def _branches(node: Node) -> list[list[Node]]:
    branches: list[list[Node]] = [[]]
    waiting = _code(node)[::-1]
    while waiting:
        child = waiting.pop()
        follows_else = [each.type for each in branches[-1]] == ["else"]
        if child.type in _BRANCHES or (child.type == "if_statement" and follows_else):
            waiting += _code(child)[::-1]
        elif child.type in ("elif", "elseif", "else"):
            branches.append([child])
        elif child.type != "end":
            branches[-1].append(child)
    return branches


def _unquoted(kind: str, text: str) -> str:
    if kind == "block_scalar":
        header, _, body = text.partition("\n")
        return f"{header}{textwrap.dedent(body).rstrip()}"
    if kind.endswith("scalar"):
        text = re.sub(r"[ \t]*\n[ \t]*", "\n", text)
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" and kind != "char_literal":
        return text[1:-1].replace("\\'", "'").replace('\\"', '"')
    return text


def _python_string(text: str, kind: str) -> str | None:
    """None for one with expressions in it."""
    if kind == "string" and text[0] in "'\"" and "\\" not in text:
        quotes = 3 if text[:3] == text[0] * 3 else 1
        return text[quotes:-quotes]
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        value = ast.literal_eval(f"({text})")
        return value if isinstance(value, str) else repr(value)
    return None
