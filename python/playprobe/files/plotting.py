"""The one style of all plots. It opens no window, and leaves pyplot's state alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO


@contextmanager
def figure(png: BinaryIO, title: str, rows: int, columns: int) -> Iterator[Any]:
    """Yields a grid of axes, and then saves it."""
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(
        {
            "text.parse_math": False,  # A game's or an agent's name may hold dollar signs.
            "text.usetex": False,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": "medium",
            "legend.frameon": False,
        }
    ):
        page = Figure(figsize=(4.2 * columns, 3.3 * rows + 0.3), layout="constrained")
        page.suptitle(title)
        yield page.subplots(rows, columns, squeeze=False)
        page.savefig(png, format="png", dpi=110)


def label_steps(plot: Any, first: float, last: float) -> None:
    """Makes the x axis one of steps, logarithmic if they span much."""
    from matplotlib.ticker import EngFormatter

    wide = 0 < 30 * first < last
    plot.set(xlabel="steps", xscale="log" if wide else "linear", xlim=(first * wide, last * 1.03))
    plot.xaxis.set_major_formatter(EngFormatter(sep=""))
