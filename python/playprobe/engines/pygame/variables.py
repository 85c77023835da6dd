"""Shows an adapter the variables of a running game."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

_MAX_NAMES_SHOWN = 30


class Variables:
    """Reads as `view.score`, `view["score"]` or `view.get("score")`."""

    def __init__(self, scopes: Sequence[dict[str, Any]], where: str) -> None:
        self.__scopes = scopes
        self.__where = where

    def get(self, name: str, default: Any = None) -> Any:
        for scope in self.__scopes:
            if name in scope:
                return scope[name]
        return default

    def __contains__(self, name: str) -> bool:
        return any(name in scope for scope in self.__scopes)

    def __getattr__(self, name: str) -> Any:
        for scope in self.__scopes:
            if name in scope:
                return scope[name]
        names = sorted({key for scope in self.__scopes for key in scope if _is_data(key, scope)})
        shown = ", ".join(names[:_MAX_NAMES_SHOWN]) + ", ..." * (len(names) > _MAX_NAMES_SHOWN)
        raise AttributeError(
            f"there is no `{name}` in {self.__where} now (it has {shown or 'nothing'}; "
            f'`.get("{name}")` reads one that comes and goes)'
        )

    __getitem__ = __getattr__


def _is_data(name: str, scope: dict[str, Any]) -> bool:
    value = scope[name]
    is_pygames = name.startswith(("K_", "KMOD_", "KSCAN_"))
    return not (name[0] == "_" or is_pygames or callable(value) or isinstance(value, ModuleType))
