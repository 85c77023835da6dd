"""The options of `playtest`."""

from typing import Annotated

from playprobe.options.fields import must_be
from playprobe.options.groups import ReportOptions, RunOptions
from playprobe.options.limits import PLAYERS, Player
from playprobe.options.values import Share, Switch, Text, as_list, whole

_USUAL_TURNS, _MOST_TURNS, _USUAL_SECONDS = 20, 1_000_000, 60.0


class PlaytestOptions(RunOptions, ReportOptions):
    player: Annotated[Player, must_be(" or ".join(PLAYERS))] | None = None  # None: the LLM, if any.
    turns: Annotated[int, *whole(1, _MOST_TURNS)] | None = None
    stop_on_error: Switch = False
    steer: Switch = False
    restart: Switch | None = None  # None: if the player is exploring.
    first_input: Annotated[tuple[Text, ...], must_be("text, or a list of texts", as_list)] = ()
    direct_rate: Share = 0.05
    nonsense_rate: Share = 0.03
    repeat_rate: Share = 0.03

    def first_inputs(self, seed: int) -> list[str]:
        return [text.replace("{seed}", str(seed)) for text in self.first_input]

    @property
    def seconds_of_play(self) -> float | None:
        """A budget that comes with neither turns nor a model is for play too."""
        return None if self.turns or self.llm else self.budget

    @property
    def seconds_of_shrinking(self) -> float:
        return self.budget or _USUAL_SECONDS

    @property
    def most_turns(self) -> int:
        return self.turns or (_MOST_TURNS if self.seconds_of_play else _USUAL_TURNS)
