"""The extractor that is a Python module with `on_event` and `on_state_change`."""

import hashlib
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path
from types import ModuleType

from playprobe.errors import PlayprobeError
from playprobe.knowledge.extracting.extractor import (
    Extractor,
    Facts,
    TextKind,
    Triple,
    as_triple,
    brief,
    describe_change,
)

MAX_TRIPLES_PER_CALL = 10_000

_HOOKS = ("on_event", "on_state_change")


class _State(dict[str, int | float | str]):
    """A fact that is absent is zero."""

    def __missing__(self, name: str) -> int:
        return 0


class ScriptExtractor(Extractor):
    def __init__(self, path: Path, content: bytes) -> None:
        self.name = path.name
        self._path = path
        module = self._import(content)
        self._hooks: dict[str, Callable[..., object]] = {
            name: getattr(module, name) for name in _HOOKS if hasattr(module, name)
        }
        if not self._hooks or not all(map(callable, self._hooks.values())):
            raise PlayprobeError(
                f"{path} must define the function on_event(log_line), "
                "on_state_change(prev_state, curr_state), or both"
            )
        self.sources = frozenset({"logs"} if "on_event" in self._hooks else ())
        self.reads_changes = "on_state_change" in self._hooks

    def from_text(self, source: TextKind, text: str) -> list[Triple]:
        return self._call("on_event", (text,), lambda: f"the line {brief(text)}")

    def from_change(self, before: Facts, after: Facts) -> list[Triple]:
        states = (_State(before), _State(after))
        return self._call(
            "on_state_change", states, lambda: f"the change {describe_change(before, after)}"
        )

    def _import(self, content: bytes) -> ModuleType:
        # Dataclasses look their module up by name, which must shadow no other.
        digest = hashlib.sha256(bytes(self._path.resolve())).hexdigest()[:12]
        module = ModuleType(f"playprobe_extractor_{digest}")
        module.__file__ = str(self._path)
        sys.modules[module.__name__] = module
        folder = str(self._path.resolve().parent)
        sys.path.append(folder)
        try:
            exec(compile(content, str(self._path), "exec"), module.__dict__)
        except (Exception, SystemExit) as error:
            raise PlayprobeError(
                f"{self._where(error)}: the extractor cannot be imported: {_told(error)}"
            ) from None
        finally:
            sys.path.remove(folder)
        return module

    def _call(
        self, hook: str, arguments: tuple[object, ...], given: Callable[[], str]
    ) -> list[Triple]:
        try:
            values = _listed(self._hooks[hook](*arguments))
        except (Exception, SystemExit) as error:
            raise PlayprobeError(
                f"{self._where(error)}: {hook} raised {_told(error)}, on {given()}. It should "
                "return nothing for input that it has no use for"
            ) from None
        if not values:
            return []
        place = f"{self._path}: {hook}, on {given()}"
        if len(values) > MAX_TRIPLES_PER_CALL:
            raise PlayprobeError(
                f"{place}: over {MAX_TRIPLES_PER_CALL:,} triples. Does a loop never end?"
            )
        return [as_triple(value, place) for value in values]

    def _where(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        if isinstance(error, SyntaxError) and not lines:
            lines = [error.lineno]
        return f"{self._path}:{lines[-1]}" if lines and lines[-1] else str(self._path)


def _listed(result: object) -> list[object]:
    if result is None:
        return []
    if isinstance(result, str | bytes | Mapping) or not isinstance(result, Iterable):
        return [result]
    values = list(islice(result, MAX_TRIPLES_PER_CALL + 1))
    if isinstance(result, set | frozenset):
        return sorted(values, key=repr)  # A set's order differs from run to run.
    is_one = isinstance(result, tuple | list) and values and isinstance(values[0], str)
    return [result] if is_one else values


def _told(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error)[:300]}"
