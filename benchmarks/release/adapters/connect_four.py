"""PettingZoo's Connect Four, as it is."""

from pettingzoo.classic.connect_four.connect_four import env as Game  # noqa: F401
