"""Tells which facts `--mask` leaves out."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

TEXT = "<text>"  # The name under which printed text is masked.


def is_masked(fact: str, masks: Iterable[str]) -> bool:
    return any(fact == mask or fnmatchcase(fact, mask) for mask in masks)
