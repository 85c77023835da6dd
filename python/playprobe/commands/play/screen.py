"""Draws a session: its frame in coloured half blocks, and beside it the facts and the log."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from rich.color import Color
from rich.console import Console, ConsoleOptions, RenderResult
from rich.layout import Layout
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from playprobe.commands.play.session import Frame, PlayedEpisode

_LEAST_TEXT_WIDTH = 36
_FOOTER_LINES = 3


class _Pixels:
    """A character is two pixels: the upper in its ink, and the lower behind it."""

    def __init__(self, frame: Frame) -> None:
        self._rows = frame.tolist()

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for upper, lower in zip(self._rows[::2], self._rows[1::2], strict=True):
            for ink, paper in zip(upper, lower, strict=True):
                yield Segment("▀", Style.from_color(Color.from_rgb(*ink), Color.from_rgb(*paper)))
            yield Segment.line()


def _fitted(frame: Frame, console: Console) -> Frame:
    height, width, _ = frame.shape
    if height // 2 + _FOOTER_LINES <= console.height and width + _LEAST_TEXT_WIDTH <= console.width:
        return frame
    halved: Frame = frame.reshape(height // 2, 2, width // 2, 2, 3).mean((1, 3)).astype(np.uint8)
    return halved


def _newest_lines(session: PlayedEpisode) -> Iterator[Text]:
    for move in reversed(session.moves):
        yield from (Text(line) for line in reversed(move.lines))
        if not session.by_keys:
            yield Text(f"> {move.action}", "bold")


def _side(session: PlayedEpisode, console: Console, width: int) -> Text:
    title = f"{session.game} {session.version}, seed {session.seed}, score {session.score:.1f}"
    facts = [f"{name}={value}" for name, value in session.facts.items() if value != "nothing"]
    room = console.height - _FOOTER_LINES
    top = [Text(title, "bold"), *Text("  ".join(facts), "cyan").wrap(console, width)]
    top = [*top[: room * 2 // 3], Text()]
    recent = reversed(list(islice(_newest_lines(session), room)))
    log = [part for line in recent for part in line.wrap(console, width)]
    return Text("\n").join([*top, *log[len(top) - room :]])


def compose(session: PlayedEpisode, frame: Frame, footer: str, console: Console) -> Layout:
    frame = _fitted(frame, console)
    width = frame.shape[1] + 2
    top, whole = Layout(), Layout()
    side = _side(session, console, max(console.width - width, 1))
    top.split_row(Layout(_Pixels(frame), size=width), Layout(side))
    whole.split_column(top, Layout(Text(footer), size=_FOOTER_LINES))
    return whole
