"""The base class of an adapter for a pygame game."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from playprobe.engines.pygame.program import Program
from playprobe.engines.pygame.variables import Variables
from playprobe.engines.python.self_loading import SelfLoading
from playprobe.errors import PlayprobeError
from playprobe.installation.source import pip_install

if TYPE_CHECKING:
    from playprobe.engines.pygame.machine import Machine

Keys = str | int | Sequence[str | int] | None


class PygameGame(SelfLoading):
    """Plays an unmodified pygame game. Give `script` or `module`, and any of the rest."""

    script: str | None = None
    """The file to run, relative to the version."""
    module: str | None = None
    """Or the module to run."""
    function: str | None = None
    """What to call once that is imported. Without it, it is run as `__main__`."""
    arguments: Sequence[str] = ()
    """The game's command line."""
    working_folder: str = "."
    """Where the game runs, relative to the folder that `script` was found from."""
    keys: Mapping[str, Keys] | Sequence[str] | None = None
    """What each action holds down. A list makes an action of each entry, and adds `wait`. By
    default, the keys that the game's code names."""
    frames = 4
    """For how many frames an action holds its keys."""
    frames_after = 1
    """How many more pass with the keys released. With 0, they stay down until the next action."""
    draw = True
    """False skips drawing on the screen, and leaves the game without `frame()`."""

    _program: Program | None = None
    _machine: "Machine | None" = None

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        # Here, so that an adapter need call neither `super().__init__` nor `super().facts`.
        game = super().__new__(cls)
        vars(game)["facts"] = game._facts_with_done
        return game

    @property
    def actions(self) -> list[str]:
        return list(self._keys_by_action())

    def reset(self, seed: int) -> str | None:
        """Starts the game anew, and runs it until it first asks for input."""
        if self._program is None:
            self._prepare()
        assert self._program is not None and self._machine is not None
        self._machine.start(self._program, seed, draw=self.draw, reads_screen=self._reflects)
        return self._machine.printed()

    def step(self, action: str) -> str | None:
        if action not in self._bindings:
            raise PlayprobeError(
                f"`keys` has no action {action!r}: add it there, or handle it in your own step()"
            )
        return self.hold(self._bindings[action])

    def facts(self) -> Mapping[str, Any]:
        """By default, the game's variables and their attributes."""
        from playprobe.engines.pygame.reflection import reflected_facts

        program = self._playing().program
        return reflected_facts(program.modules(), program.own(self._playing().stack))

    @property
    def _reflects(self) -> bool:
        return type(self).facts is PygameGame.facts

    def hold(self, keys: Keys, frames: int | None = None) -> str | None:
        """Plays as an action with these keys would, and returns what the game printed."""
        frames = self.frames if frames is None else frames
        _check_count("frames", frames, least=1)
        machine = self._playing()
        machine.play(keys, frames, self.frames_after)
        return machine.printed()

    @property
    def globals(self) -> Variables:
        """The variables of the script or module that was run."""
        return self._playing().program.globals()

    @property
    def locals(self) -> Variables:
        """The variables of the game's functions that are running. The innermost has priority."""
        machine = self._playing()
        return machine.program.locals(machine.stack)

    @property
    def running(self) -> list[str]:
        """The names of those functions, outermost first."""
        machine = self._playing()
        return [frame.f_code.co_qualname for frame in machine.program.own(machine.stack)]

    def globals_of(self, module: str) -> Variables:
        """The variables of another of the game's modules, as this episode imported it."""
        return self._playing().program.globals(module)

    @property
    def done(self) -> bool:
        """Whether the game has quit or returned."""
        return self._playing().ended

    def frame(self) -> Any:
        """The screen, as `uint8` of shape (height, width, 3)."""
        return self._playing().window.picture()

    def snapshot(self) -> None:
        """A paused call stack cannot be saved, so states are regained by replay."""

    def restore(self, saved: object) -> None:
        raise PlayprobeError("a game with a main loop has no snapshots: replay its actions")

    def close(self) -> None:
        """Ends the episode, and gives pygame and the clock back to the rest of the process."""
        if self._machine is not None and self._machine.holds(self._program):
            self._machine.switch_off()

    def _prepare(self) -> None:
        if find_spec("pygame") is None:
            package = "pygame" if sys.version_info < (3, 14) else "pygame-ce"  # By who has wheels.
            raise PlayprobeError(f"pygame is not installed: run `{pip_install(package)}`")
        from playprobe.engines.pygame.machine import the_machine

        _check_count("frames", self.frames, least=1)
        _check_count("frames_after", self.frames_after, least=0)
        self._machine = the_machine()
        self._bindings = self._keys_by_action()
        for keys in self._bindings.values():
            self._machine.key_names.read(keys)
        self._program = Program(
            script=self.script,
            module=self.module,
            function=self.function,
            arguments=self.arguments,
            working_folder=self.working_folder,
            own_code=self.own_code,
            adapter_modules=[base.__module__ for base in inspect.getmro(type(self))],
        )

    def _keys_by_action(self) -> dict[str, Keys]:
        if self.keys is None:
            from playprobe.engines.pygame.controls import found_actions

            vars(self)["keys"] = found_actions(Path.cwd())
        if isinstance(self.keys, Mapping) and self.keys:
            return dict(self.keys)
        if not self.keys or not isinstance(self.keys, list | tuple):
            raise PlayprobeError(
                "the game's `keys` must say what each action presses, such as "
                'keys = {"jump": "space", "run": ["left shift", "right"], "wait": []}'
            )
        return {**{key: key for key in self.keys}, "wait": None}

    def _playing(self) -> "Machine":
        if self._machine is None or not self._machine.holds(self._program):
            raise PlayprobeError(
                "the game is not running: call reset() first, or `super().reset(seed)` in your "
                "own. A process runs one pygame game at a time"
            )
        return self._machine

    def _facts_with_done(self) -> object:
        facts: object = type(self).facts(self)
        if not isinstance(facts, Mapping):
            return facts
        return {**facts, "done": self.done or facts.get("done", False)}


def _check_count(name: str, value: object, *, least: int) -> None:
    if not isinstance(value, int) or value < least:
        raise PlayprobeError(f"`{name}` is {value!r}: make it a whole number, at least {least}")
