"""Draws counted call stacks as an SVG flame graph, with no script in it."""

import zlib
from collections import Counter
from xml.etree.ElementTree import Element, SubElement, tostring

from playprobe.commands.profile.stacks import Stacks

_WIDTH = 1200
_ROW = 18
_TOP = 30
_CHARACTER = 7.3  # The width of one in the font.
_NARROWEST = 0.3


def flame_graph(stacks: Stacks, title: str, unit: str) -> str:
    totals: Counter[tuple[str, ...]] = Counter()
    for stack, count in stacks.items():
        for depth in range(1, len(stack) + 1):
            totals[stack[:depth]] += count
    whole = sum(stacks.values())
    shown = [path for path, count in totals.items() if count * _WIDTH >= _NARROWEST * whole]
    height = _TOP + _ROW * max(map(len, shown), default=0)
    svg = Element(
        "svg",
        {"font-family": "monospace", "font-size": "12"},
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {_WIDTH} {height}",
    )
    SubElement(svg, "rect", width="100%", height="100%", fill="white")
    SubElement(svg, "text", x="4", y="18").text = _printable(f"{title}: {whole:,} {unit}")

    # Where the next callee of each frame goes. Callers come first, and among equals the widest.
    free: dict[tuple[str, ...], float] = {(): 0}
    for path in sorted(shown, key=lambda path: (len(path), -totals[path], path)):
        width = _WIDTH * totals[path] / whole
        x = free[path] = free[path[:-1]]
        free[path[:-1]] += width
        y, name = height - _ROW * len(path), _printable(path[-1])
        group = SubElement(svg, "g")
        share = f"{totals[path]:,} {unit}, {totals[path] / whole:.1%}"
        SubElement(group, "title").text = f"{name} ({share})"
        size = {"width": f"{width:.1f}", "height": str(_ROW - 1), "stroke-width": "0.5"}
        SubElement(group, "rect", size, x=f"{x:.1f}", y=str(y), fill=_colour(path), stroke="white")
        if (room := int((width - 6) / _CHARACTER)) >= 3:
            label = name if len(name) <= room else name[: room - 1] + "…"
            SubElement(group, "text", x=f"{x + 3:.1f}", y=str(y + 13)).text = label
    return tostring(svg, encoding="unicode") + "\n"


def _printable(text: str) -> str:
    """XML cannot hold most control characters."""
    return "".join(c if c.isprintable() else " " for c in text)


def _colour(path: tuple[str, ...]) -> str:
    """Actions are blue. A function has the same warm colour wherever it stands."""
    spread = zlib.crc32(path[-1].encode(errors="replace"))
    return f"hsl({205 if len(path) == 1 else 8 + spread % 42},85%,{66 + spread // 42 % 12}%)"
