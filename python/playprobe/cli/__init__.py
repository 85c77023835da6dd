"""The `playprobe` command."""

import logging
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import playprobe
from playprobe import _core
from playprobe.cli import kg, printing
from playprobe.cli.arguments import parse
from playprobe.cli.playtest import show_playtest
from playprobe.cli.search_report import show_draft, show_report
from playprobe.cli.terminal import plain
from playprobe.errors import Interrupted, PlayprobeError, Unfinished
from playprobe.files.writing import NO_ROOM
from playprobe.formats.report import Report
from playprobe.installation import kit_files

_PRINTERS: dict[str, Any] = {
    "check": show_report,
    "draft_notes": show_draft,
    "train": printing.show_training,
    "compare_agents": printing.show_comparison,
    "run_protocol": printing.show_protocol,
    "replay": printing.show_replay,
    "doctor": printing.show_diagnosis,
    "profile": printing.show_profile,
    "reach": printing.show_reached,
    "demo": printing.show_demo,
    "play": printing.show_played,
    "playtest": show_playtest,
    "bench": printing.show_bench,
    **dict.fromkeys(("init", "accept", "repair", "export"), printing.show_edits),
}


class _Stderr(logging.Handler):
    """Looks the stream up each time, so that a line goes above a progress bar that has taken it."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            print(self.format(record), file=sys.stderr, flush=True)


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0 nothing to fix, 1 something to fix, 2 could not do the job."""
    options = parse(argv)
    command = options.pop("command")
    logging.basicConfig(format="%(message)s", handlers=[_Stderr()])
    logging.getLogger("playprobe").setLevel(logging.INFO)
    if options.pop("verbose", False):
        _core.log_details()
    # A cancelled CI job or a closed terminal is wound down like Ctrl-C.
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if stop == signal.SIGINT or signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)

    try:
        if command == "kit":
            compiler = options["flags"]
            print(kit_files.flags(compiler, options["trace"]) if compiler else kit_files.FOLDER)
            return 0
        if command == "kg":
            return kg.run(**options)
        result = getattr(playprobe, command)(**options)
    except Interrupted as interrupted:
        _PRINTERS["playtest" if command == "playtest" else "check"](interrupted.report)
        return int(interrupted.report.status)
    except Unfinished as error:
        if isinstance(error.result, Report):
            show_report(error.result, written=False)
        elif error.result and command != "demo":
            _PRINTERS[command](error.result)
        return _fail(str(error))
    except KeyboardInterrupt:
        return _fail("interrupted")
    except PlayprobeError as error:
        return _fail(str(error))
    except OSError as error:
        fix = ". Make room in --out, --state, --model or TMPDIR" * (error.errno in NO_ROOM)
        return _fail(f"{error}{fix}")
    except Exception:  # Python's own status for this is 1, which would blame the game.
        return _fail(f"this is a bug in playprobe; please report it\n{traceback.format_exc()}")
    if command in ("check", "balance", "explore"):
        show_report(result, options["build"])
    else:
        _PRINTERS[command](result)
    return 0 if command == "demo" else int(result.status)


def _fail(message: str) -> int:
    lines = map(plain, message.rstrip().splitlines())
    print("playprobe:", "\n".join(lines), file=sys.stderr)
    return 2
