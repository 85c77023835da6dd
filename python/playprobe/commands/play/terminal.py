"""A session on the whole terminal: keys are pressed, commands typed, or a script watched."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from blessed import Terminal
from blessed.keyboard import Keystroke
from rich.live import Live

from playprobe.commands.play.saving import FRAMES_PER_SECOND
from playprobe.commands.play.screen import compose
from playprobe.commands.play.session import PlayedEpisode

_ARROWS = {"KEY_UP": "up", "KEY_DOWN": "down", "KEY_LEFT": "left", "KEY_RIGHT": "right"}
_LETTERS = {
    **{"w": "up", "s": "down", "a": "left", "d": "right"},
    **{"e": "use", "c": "craft", ",": "previous", ".": "next", "z": "wait"},
}
_SPACE = ("hit", "cut")  # Whichever the game has.


@contextmanager
def open_terminal(session: PlayedEpisode) -> Iterator["TerminalView"]:
    keyboard = Terminal()
    with keyboard.cbreak(), Live(screen=True, auto_refresh=False) as live:
        yield TerminalView(session, keyboard, live)


class TerminalView:
    def __init__(self, session: PlayedEpisode, keyboard: Terminal, live: Live) -> None:
        self._session, self._keyboard, self._live = session, keyboard, live
        self._shown = 0  # Frames.
        self._ahead: list[Keystroke] = []  # Typed while a command was being shown.

    def player(self) -> Iterator[str]:
        """The actions of someone at the keyboard."""
        yield from self._pressed_keys() if self._session.by_keys else self._typed_commands()
        if self._session.ending:
            self._ask(f"{self._session.ending} Press any key.")

    def watch(self, actions: Iterable[str]) -> Iterator[str]:
        for action in actions:
            yield action
            if self._animate("space: pause   other keys: skip ahead   Esc: stop"):
                key = self._ahead.pop()
                if _quits(key) or (key == " " and _quits(self._ask("Paused. Press any key."))):
                    return
        self._ask("That was the last turn. Press any key.")

    def _draw(self, frame: int, footer: str) -> None:
        screen = compose(self._session, self._session.frames[frame], footer, self._live.console)
        self._live.update(screen, refresh=True)

    def _animate(self, footer: str) -> bool:
        """Shows the key presses since the last time. True if a key cut that short."""
        frames = range(self._shown, len(self._session.frames))
        self._shown = frames.stop
        for frame in frames:
            self._draw(frame, footer)
            if key := self._keyboard.inkey(1 / FRAMES_PER_SECOND):
                self._ahead.append(key)
                return True
        return False

    def _ask(self, footer: str) -> Keystroke:
        # Drawing is slower than a held key repeats, so it waits until no key does.
        if key := self._ahead.pop() if self._ahead else self._keyboard.inkey(0):
            return key
        self._draw(-1, footer)
        return self._keyboard.inkey()

    def _pressed_keys(self) -> Iterator[str]:
        legal = self._session.legal()
        letters = {key: action for key, action in _LETTERS.items() if action in legal}
        letters[" "] = next(action for action in _SPACE if action in legal)
        hints = [f"{k.strip() or 'space'}: {a}" for k, a in letters.items() if k not in "wasd"]
        footer = "   ".join(["arrows or wasd: move", *hints, "Esc: quit"])
        while not self._session.ending and not _quits(key := self._ask(footer)):
            if action := _ARROWS.get(key.name or "") or letters.get(key.lower()):
                yield action

    def _typed_commands(self) -> Iterator[str]:
        typed = ""
        while not self._session.ending:
            legal = self._session.legal()
            choices = [name for name in legal if all(word in name for word in typed.split())]
            choices.sort(key=lambda name: (name != typed, not name.startswith(typed)))
            listed = ", ".join(choices) or "No legal command matches."
            key = self._ask(f"> {typed}_   (Enter plays the first below, Esc quits)\n{listed}")
            if _quits(key):
                return
            if key.name == "KEY_ENTER" and choices:
                typed, self._shown = "", len(self._session.frames)
                yield choices[0]
                self._animate(choices[0])
            elif key.name in ("KEY_BACKSPACE", "KEY_DELETE"):
                typed = typed[:-1]
            elif not key.is_sequence and key.isprintable():
                typed += key.lower()


def _quits(key: Keystroke) -> bool:
    return key.name == "KEY_ESCAPE" or key in ("", "\x04")
