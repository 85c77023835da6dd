"""How an option is declared: as a field of an `Options` class, with `must_be` in its type."""

from collections.abc import Callable
from inspect import get_annotations
from typing import Any, ClassVar, dataclass_transform

from pydantic import ValidationInfo, WrapValidator
from pydantic.dataclasses import dataclass

from playprobe.errors import PlayprobeError

LONGEST_QUOTE = 80  # Letters of a wrong key or value that a message repeats.
OWNERS: dict[str, type["Options"]] = {}  # The class that declares each option.


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Options:
    """A subclass is a frozen dataclass that pydantic validates, in `replace` too."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True, config={"extra": "forbid", "defer_build": True})
        OWNERS.update(dict.fromkeys(get_annotations(cls), cls))


class Unfit(Exception):
    """Raised by a validator that has more to say than `must_be`. It completes "OPTION ..."."""


def must_be(wanted: str, prepare: Callable[[Any], object] = lambda value: value) -> WrapValidator:
    """Words the error of the type before it, which is given the value after `prepare`."""

    def validate(value: object, handler: Callable[[object], Any], info: ValidationInfo) -> Any:
        try:
            return handler(prepare(value))
        except Unfit as unfit:
            problem = str(unfit)
        except (ValueError, TypeError):
            found = f"the text {value!r}" if isinstance(value, str) else repr(value)
            problem = f"must be {wanted}, not {found[:LONGEST_QUOTE]}"
        raise PlayprobeError(f"{flag_of(info.field_name or '')} {problem}")

    return WrapValidator(validate)


def flag_of(option: str) -> str:
    return {"game": "GAME", "agent_options": "--set"}.get(option, f"--{option.replace('_', '-')}")
