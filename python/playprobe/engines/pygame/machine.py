"""The virtual computer that a pygame game runs on. It decides where frames and steps end.

As under SDL, input changes only when the game polls for events. A frame ends at the first poll
after the game has drawn or waited, and that is where the game is paused. So a step holds whole
turns of the main loop, and a reset holds everything before the loop.
"""

import builtins
import gc
import io
import os
import sys
import threading
from functools import cache
from types import FrameType
from typing import NoReturn

# pygame greets on import, and SDL picks its drivers when it starts.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

import pygame

from playprobe import _core
from playprobe.engines.pygame.chance import Chance
from playprobe.engines.pygame.clock import FRAME_MS, Clock
from playprobe.engines.pygame.coroutine import Coroutine
from playprobe.engines.pygame.devices import Keyboard, Mouse
from playprobe.engines.pygame.events import Events
from playprobe.engines.pygame.key_names import Controls, KeyNames
from playprobe.engines.pygame.lettering import Lettering
from playprobe.engines.pygame.patches import Patches
from playprobe.engines.pygame.program import Program
from playprobe.engines.pygame.sound import Mixer
from playprobe.engines.pygame.window import Window
from playprobe.errors import PlayprobeError

# A loop that polls this often without drawing or waiting has had a frame all the same.
_POLLS_IN_A_FRAME = 100
_MAX_DRAWS_BEFORE_INPUT = 2000
# These wait for other threads and processes, as when pygame first lists the system's fonts.
_WAIT_FOR_REAL = {"concurrent", "multiprocessing", "queue", "socket", "subprocess", "threading"}


class Machine:
    def __init__(self) -> None:
        pygame.init()
        self.key_names = KeyNames()
        self.window = Window(self._drew_or_waited, self._refuse)
        self.ended = False
        self._clock = Clock(self._drew_or_waited, self._gets_virtual_time)
        self._events = Events(self._clock, self._polled, self._end_frame)
        self._keyboard = Keyboard(self._events, self._clock)
        self._mouse = Mouse(self._events)
        self._mixer = Mixer(self._clock, self._events)
        self._lettering = Lettering()
        self._chance = Chance(self._in_game)
        self._patches: Patches | None = None
        self._program: Program | None = None
        self._game = Coroutine(lambda: None)
        # One for all episodes, since a logging handler keeps the stream that it was given.
        self._printed = io.BytesIO()
        self._stdout = io.TextIOWrapper(self._printed, "utf-8", "replace", write_through=True)

    @property
    def program(self) -> Program:
        assert self._program is not None
        return self._program

    @property
    def stack(self) -> list[FrameType]:
        return self._game.stack

    def holds(self, program: Program | None) -> bool:
        return program is not None and program is self._program

    def start(self, program: Program, seed: int, *, draw: bool, reads_screen: bool) -> None:
        if self._patches is None:
            self._switch_on()
        _core.unrecorded(self._clear_away)  # The last episode is no part of this one's trace.
        self.window.reset(draw=draw)
        self._clock.reset(seed)
        self._events.reset(program.owns)
        self._keyboard.reset()
        self._mouse.reset()
        self._mixer.reset()
        self._lettering.reset(reads=reads_screen)
        self._chance.reset(seed)
        self.printed()
        self.ended = self._has_polled = False
        self._draws = self._polls = self._frames_left = 0
        self._plan: list[tuple[Controls, int]] = []
        self._thread = threading.get_ident()
        program.enter()
        self._program, self._game = program, Coroutine(program.run)
        self._resume()
        if not self._has_polled:
            raise PlayprobeError(
                f"{program.name} ended without asking pygame for events, so it cannot be played: "
                'if a function runs its main loop, name that, as in function = "main"'
            )

    def play(self, keys: object, frames: int, frames_after: int) -> None:
        self._plan = [(self.key_names.read(keys), frames)]
        if frames_after:
            self._plan.append((Controls(), frames_after))
        if not self.ended:
            self._resume()

    def printed(self) -> str | None:
        """What the game has printed since this was last asked, and the new lines on screen."""
        self._stdout.writelines(f"{line}\n" for line in self._lettering.new_lines())
        if not self._printed.tell():
            return None
        text = self._printed.getvalue().decode(errors="replace")
        self._printed.seek(0)
        self._printed.truncate()
        return text.rstrip("\n")

    def switch_off(self) -> None:
        _core.unrecorded(self._clear_away)
        gc.unfreeze()
        if self._patches is not None:
            self._patches.undo()
        self._patches = None

    def _switch_on(self) -> None:
        pygame.init()
        self._patches, self._freezes_left = Patches(), 2
        parts = (self.window, self._clock, self._events, self._keyboard, self._mouse, self._mixer)
        for part in (*parts, self._lettering, self._chance):
            part.install(self._patches)
        self._patches.set(builtins, quit=sys.exit, exit=sys.exit)  # The real ones close stdin.

    def _clear_away(self) -> None:
        if self._program is not None:
            stdout, sys.stdout = sys.stdout, self._stdout
            self._frames_left = 0
            self._plan = []
            self.window.closed = True  # Wherever it goes on to draw or poll, it stops.
            try:
                self._game.abandon()
            finally:
                sys.stdout = stdout
            if not self._game.finished:  # It is kept for good, so let it hold on to little.
                for frame in self._program.own(self._game.stack):
                    frame.f_globals.clear()
            self._game.stack = []
            self._program.leave()
            self._program = None
        # The collector does not see how large surfaces are, and would let gigabytes pile up. It is
        # quick once it passes over the libraries: ours, and those that the first episode imported.
        gc.collect()
        if self._freezes_left:
            self._freezes_left -= 1
            gc.freeze()

    def _resume(self) -> None:
        stdout, sys.stdout = sys.stdout, self._stdout
        try:
            self._game.resume()
        except SystemExit as request:
            if request.code and not self._has_polled:
                raise  # It failed to start.
            if request.code:
                said = isinstance(request.code, str)
                print(request.code if said else f"exit status {request.code}", file=self._stdout)
        finally:
            sys.stdout = stdout
            self.ended |= self._game.finished

    def _drew_or_waited(self) -> None:
        if not self._game.is_current:
            return
        self._draws += 1
        if self._draws > _MAX_DRAWS_BEFORE_INPUT:
            self._stop_if_closed()
            if not self._has_polled:
                self._refuse(
                    f"{self.program.name} drew or waited {_MAX_DRAWS_BEFORE_INPUT:,} times without "
                    "asking for events, so no key can reach it: its main loop must call "
                    "pygame.event.get, poll, wait or pump"
                )

    def _polled(self) -> None:
        if not self._game.is_current:
            return
        self._stop_if_closed()
        self._polls += 1
        if self._draws or self._polls > _POLLS_IN_A_FRAME or not self._has_polled:
            self._end_frame()

    def _end_frame(self, at_most_ms: float = FRAME_MS) -> None:
        self._stop_if_closed()
        if not self._game.is_current:
            raise pygame.error("events can be waited for only in the game's main thread")
        self._clock.end_frame(at_most_ms)
        self._has_polled = True
        self._draws = self._polls = 0
        self._frames_left -= 1
        if self._frames_left > 0:
            return
        if not self._plan:
            self._game.pause()
        controls, self._frames_left = self._plan.pop(0)
        self._keyboard.hold(controls.keys)
        self._mouse.hold(controls)

    def _stop_if_closed(self) -> None:
        if self.window.closed and self._game.is_current:
            self.ended = True
            self._game.halt()

    def _refuse(self, message: str) -> NoReturn:
        self.ended = True
        self._game.halt(PlayprobeError(message))

    def _in_game(self) -> bool:
        return self._game.is_current

    def _gets_virtual_time(self, caller: FrameType) -> bool:
        if self._game.is_current:
            return str(caller.f_globals.get("__name__")).partition(".")[0] not in _WAIT_FOR_REAL
        # `facts()` may call the game's functions.
        return (
            self._program is not None
            and threading.get_ident() == self._thread
            and self._program.owns(caller.f_code.co_filename)
        )


@cache
def the_machine() -> Machine:
    """There is one, because pygame's own state belongs to the process."""
    return Machine()
