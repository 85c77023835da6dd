"""Tells which facts `--mask` leaves out, and what `renames` calls them."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

TEXT = "<text>"  # The name under which printed text is masked.
NAME = "<name> "  # Before one dotted part of facts' names, to mask or rename all that have it.


def is_masked(fact: str, masks: Iterable[str]) -> bool:
    parts = {NAME + part for part in fact.split(".")}
    return any(fact == mask or mask in parts or fnmatchcase(fact, mask) for mask in masks)


def renamed_fact(fact: str, renames: Mapping[str, str]) -> str:
    parts = (renames.get(NAME + part, part).removeprefix(NAME) for part in fact.split("."))
    return renames.get(fact) or ".".join(parts)
