"""Tells whether a scenario is of the game that is being played."""

from pathlib import Path

from playprobe.engines.known import find_project
from playprobe.formats.scenario import Scenario
from playprobe.formats.state import game_name
from playprobe.options.game_kinds import is_project


def is_of(scenario: Scenario, game: str) -> bool:
    if game_name(scenario.game) == game_name(game):
        return True
    # People write a project as `.` or by its folder, without the slash that reports give it.
    homes = [scenario.path.parent, Path.cwd()] if scenario.path else [Path.cwd()]
    return is_project(game) and find_project(scenario.game, homes) is not None
