"""Plays a program that reads lines and prints text, on a terminal so that it buffers nothing."""

import json
import os
import pty
import re
import select
import termios
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.formats.scene import Error, Scene
from playprobe.options.groups import WorkerOptions
from playprobe.playtesting.reading import read_scene
from playprobe.versions.workspace.child import MAX_TURN_BYTES, Child
from playprobe.versions.workspace.subject import Subject

MAX_INPUT_BYTES = 4000  # A terminal drops the rest of a longer line.
# Rows and columns: it neither pages nor wraps. A line editor allocates every cell as it starts.
_WINDOW = (500, 4000)
_MOMENT, _GLANCE = 0.0001, 0.005  # Seconds, as are these silences, each of which ends a turn:
_NOTHING_SAID = 0.25  # while it reads its input again;
_UNSURE = 0.5  # from a program that has never shown when it waits;
_OTHER_PROMPT = 2.0  # after an unfinished line, from one that has only its prompt to show it by.
_ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[@-Z=>])|\r")
_PROMPT = re.compile(r"(?m)^.{0,60}[>:?$#\]] ?\Z")
_READING_INPUT = "0 0x0 "  # How /proc shows read(0, ...).


class ProgramStage:
    free_text = True

    def __init__(self, subject: Subject, settings: WorkerOptions) -> None:
        self.actions: list[str] = []
        self.speaks_protocol = False  # Known after a start.
        self._subject, self._settings = subject, settings
        self._running: tuple[Child, int] | None = None
        self._prompt: str | None = None
        self._shows_reading = False
        self._weighed = 0.0  # When its memory was last looked at.
        self._never_rests = False  # It polls for input in a loop, so being busy shows nothing.

    def start(self, seed: int) -> Scene:
        self.close()
        ours, theirs = pty.openpty()
        modes = termios.tcgetattr(theirs)
        modes[3] &= ~termios.ECHO
        termios.tcsetattr(theirs, termios.TCSANOW, modes)
        termios.tcsetwinsize(theirs, _WINDOW)
        variables = {"TERM": "dumb", "PLAYPROBE_PLAYER_NAME": self._settings.player_name}
        argv = [word.replace("{seed}", str(seed)) for word in self._subject.command]
        try:
            variables["PLAYPROBE_SEED"] = str(seed)
            self._running = Child(self._subject.launch(), argv, variables, terminal=theirs), ours
        finally:
            os.close(theirs)
        return self._listen(None)

    def say(self, text: str) -> Scene:
        assert self._running
        line = "".join(c if c.isprintable() else " " for c in text)
        if len(line.encode()) > MAX_INPUT_BYTES:
            raise PlayprobeError(
                f"an input is over the {MAX_INPUT_BYTES:,} bytes of a terminal line"
            )
        with suppress(OSError):  # It has died, which listening shows.
            os.write(self._running[1], f"{line}\n".encode())
        return self._listen(line)

    def close(self) -> None:
        if self._running:
            (child, terminal), self._running = self._running, None
            child.end()
            os.close(terminal)

    def _listen(self, said: str | None) -> Scene:
        assert self._running
        child, terminal = self._running
        printed, seconds = bytearray(), self._settings.step_timeout
        began = heard = glanced = time.monotonic()
        silence = 0.0
        ending: Error | None = None
        while not ending:
            # Looked at first, so that all that it printed before it began to read is heard.
            reading = _is_reading(child)
            working = not (self._shows_reading or self._never_rests) and _is_working(child)
            # A quick program is back at its input within a moment, so glances begin short.
            glance = 0 if reading and printed else min((glanced - heard) / 2 + _MOMENT, _GLANCE)
            has_printed = select.select([terminal], [], [], glance)[0]
            now = time.monotonic()
            # Time at work is no silence, or where a turn ends would depend on the machine's load.
            silence += 0 if working else now - glanced
            glanced = now
            if working and printed and now - heard > seconds / 2:
                self._never_rests, silence = True, now - heard
            if has_printed:
                if not (piece := _read(terminal)):
                    ending = child.death() or child.dead_thread()
                    break
                printed += piece
                heard, silence = now, 0
            elif self._waits(_text(printed), reading, silence):
                if ending := child.dead_thread():
                    break
                return self._scene(_text(printed), said)
            if len(printed) > MAX_TURN_BYTES:
                ending = Error("hang", f"A turn printed more than {MAX_TURN_BYTES >> 20} MB")
                del printed[2000:]
            elif time.monotonic() - began > seconds:
                ending = child.hang(seconds)
            elif now - self._weighed > _GLANCE:
                ending, self._weighed = child.overgrown(self._settings.memory_limit), now
        self.close()
        scene = self._scene(_text(printed), said)
        return replace(scene, errors=[ending]) if ending else replace(scene, done=True)

    def _waits(self, text: str, reading: bool, silence: float) -> bool:
        if reading and (text or silence > _NOTHING_SAID):
            self._shows_reading = True
            return True
        if self._shows_reading or not text:
            return False
        if _messages(text):
            return True
        prompt = _prompt_of(text)
        if self._prompt:
            return prompt == self._prompt or (not text.endswith("\n") and silence > _OTHER_PROMPT)
        if silence > _UNSURE:
            self._prompt = prompt
        return silence > _UNSURE

    def _scene(self, text: str, said: str | None) -> Scene:
        for message in _messages(text)[-1:]:
            self.speaks_protocol |= "playprobe" in message
            return read_scene(message)
        lines = _PROMPT.sub(lambda last: last[0] * _asks(last[0]), text).strip("\n").split("\n")
        echoed = said is not None and len(lines) > 1 and lines[0].lstrip("> ") == said
        return Scene("\n".join(lines[echoed:]).strip())


def _is_reading(child: Child) -> bool:
    with suppress(OSError):
        calls = [(thread / "syscall").read_text() for thread in child.threads()]
        return any(call.startswith(_READING_INPUT) for call in calls) and "running\n" not in calls
    return False


def _is_working(child: Child) -> bool:
    """Whether a thread is running, or waiting for a core, the disk or the watch on its files."""
    with suppress(OSError):
        return any(
            (thread / "stat").read_bytes().rpartition(b") ")[2].startswith((b"R", b"D"))
            or b"seccomp" in (thread / "wchan").read_bytes()
            for thread in child.threads()
        )
    return False


def _read(terminal: int) -> bytes:
    try:
        return os.read(terminal, 1 << 16)
    except OSError:  # How a terminal ends.
        return b""


def _text(printed: bytearray) -> str:
    return _ESCAPES.sub("", printed.decode(errors="replace"))


def _asks(prompt: str) -> bool:
    """Whether a prompt is part of what the game says."""
    return len(re.findall(r"[^\W\d]+", prompt)) > 1


def _prompt_of(text: str) -> str | None:
    found = _PROMPT.search(text)
    return found and re.sub(r"\d+", "0", found[0])


def _messages(text: str) -> list[dict[str, Any]]:
    """The lines that are a structured turn, or the protocol's greeting."""
    found = []
    for line in re.findall(r"(?m)^(?:> ?)?(\{.*)\n", text):
        with suppress(ValueError, RecursionError):
            found.append(json.loads(line))
    return [each for each in found if each.keys() & {"narration", "playprobe"}]
