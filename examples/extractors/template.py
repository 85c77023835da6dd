"""An extractor to copy and edit. Either function may be deleted. See docs/how-to/extractors.md."""

import re


def on_event(log_line):
    """Called once for each distinct line that the game printed or logged."""
    if match := re.fullmatch(r"Mined (\w+) with (\w+)", log_line):
        block, tool = match.groups()
        yield tool, "mines", block


def on_state_change(prev_state, curr_state):
    """Called with the facts before and after each step that changed one. An absent fact is 0."""
    items = sorted(name for name in {*prev_state, *curr_state} if name.startswith("inventory."))
    spent = [name for name in items if curr_state[name] < prev_state[name]]
    gained = [name for name in items if curr_state[name] > prev_state[name]]
    # With several gains in one step, there is no telling what became what.
    if len(gained) == 1:
        for name in spent:
            head, tail = name.removeprefix("inventory."), gained[0].removeprefix("inventory.")
            yield head, "goes_into", tail, "causal"
