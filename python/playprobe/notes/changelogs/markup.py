"""Rewrites Markdown and BBCode as typed text: `#` headings, and bullets indented by their depth."""

import re
from collections.abc import Iterator, Sequence

import bbcode  # type: ignore[import-untyped]
from markdown_it import MarkdownIt
from markdown_it.token import Token

_BBCODE = re.compile(r"\[(?:h[1-6]|o?list|\*|/[bpu])\]", re.IGNORECASE)
_MARKDOWN = re.compile(r"^ {0,3}#{1,6} +\S", re.MULTILINE)
_HEADINGS = [f"h{level}" for level in range(1, 7)]
_MEDIA = ("img", "video", "previewyoutube", "code", "strike", "s")
_MORE_TAGS = ("p", "olist", "spoiler", "noparse", "expand", "table", "tr", "th", "td", "size", "c")

# Indenting is how people lay notes out, and is never meant as code.
_markdown = MarkdownIt("commonmark").enable("table").disable("code")
_markdown.core.ruler.disable("inline")
# Each bracket is searched for its end as deep as links may nest. A picture in a link is as deep as
# people go.
_inline = MarkdownIt("commonmark", {"maxNesting": 4}).enable("strikethrough")


def as_typed(text: str, suffix: str) -> str:
    if _BBCODE.search(text) and not _MARKDOWN.search(text):
        return "".join(_from_bbcode(text))
    if _MARKDOWN.search(text) or (suffix in (".md", ".markdown") and "\nVersion: " not in text):
        return "\n".join(_from_markdown(_parse(text)))
    return text


def without_markup(line: str) -> str:
    """A line of typed text less its emphasis and the addresses of its links."""
    return _plain(_inline.parseInline(line)[0].children or []).replace("\n", " ")


def _parse(text: str) -> list[Token]:
    links: dict[str, object] = {}
    tokens = _markdown.parse(text, links)
    for token in tokens:
        if token.type == "inline":
            token.children = _inline.parseInline(token.content, links)[0].children
    return tokens


def _plain(tokens: Sequence[Token]) -> str:
    parts, struck = [], False
    for token in tokens:
        if token.type in ("s_open", "s_close"):
            struck = token.type == "s_open"
        elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
            parts.append("\n")
        elif token.type in ("text", "code_inline") and not struck:
            parts.append(token.content)
    return "".join(parts)


def _from_markdown(tokens: Sequence[Token]) -> Iterator[str]:
    depth, prefix = 0, ""
    header: list[str] = []
    row: list[str] | None = None
    for token in tokens:
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
            prefix = "  " * (depth - 1) + "- " if token.nesting > 0 else ""
        elif token.type == "heading_open":
            prefix = "#" * int(token.tag[1]) + " "
        elif token.type == "table_open":
            header = []
        elif token.type == "tr_open":
            row = []
        elif token.type == "tr_close":
            if header and row:
                yield f"- {_table_row(header, row)}"
            header, row = header or row or [], None
        elif token.type == "html_block":
            yield re.sub(r"(?s)<!--.*?(?:-->|$)|<[^<>]*>", "", token.content.replace("<li>", "- "))
        elif token.type == "inline" and row is not None:
            row.append(_plain(token.children or []))
        elif token.type == "inline":
            yield prefix + _plain(token.children or []).replace("\n", "\n" + "  " * depth)
            prefix = "  " * depth
            if not depth:
                yield ""


def _table_row(header: list[str], row: list[str]) -> str:
    ends = " ".join(header[-2:]).lower()
    if len(row) > 2 and re.fullmatch(
        r"(?:old|before|was|previous|from).* (?:new|after|now|to).*", ends
    ):
        return f"{' '.join(row[:-2])}: {row[-2]} -> {row[-1]}"
    return ": ".join(filter(None, row))


def _from_bbcode(text: str) -> Iterator[str]:
    parser = bbcode.Parser()
    for tag in (*_HEADINGS, *_MEDIA, *_MORE_TAGS):
        parser.add_simple_formatter(tag, "")
    depth, hidden, in_item = 0, False, False
    for kind, tag, _, content in parser.tokenize(text):
        opens = kind == parser.TOKEN_TAG_START
        if tag in _MEDIA:
            # Steam writes a picture either around its address or with the address inside the tag.
            hidden = opens and "src=" not in content
        elif tag in ("list", "olist"):
            depth, in_item = max(depth + (1 if opens else -1), 0), False
            yield "\n"
        elif tag in _HEADINGS:
            yield f"\n{'#' * int(tag[1])} " if opens else "\n"
        elif tag == "*":
            in_item = opens
            yield f"\n{'  ' * min(max(depth - 1, 0), 20)}- " if opens else "\n"
        elif tag in ("p", "tr", "hr") and not in_item:
            yield "\n\n"
        elif tag in ("p", "td", "th"):
            yield " "
        elif kind == parser.TOKEN_NEWLINE:
            yield " " if in_item and depth else "\n"
        elif kind == parser.TOKEN_DATA and not hidden:
            yield content
