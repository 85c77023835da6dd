"""What `check` and `explore` both do: open the versions, and search on a cluster first."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from playprobe import _core
from playprobe.agents.choice import AgentChoice
from playprobe.files.out_folder import OutFolder
from playprobe.jobs.concluding.publish import publishing_errors
from playprobe.jobs.preparing.briefing import Briefing
from playprobe.jobs.preparing.opening import check_folders, game_of, open_versions
from playprobe.jobs.searching.stored_state import StoredState
from playprobe.options.groups import SearchOptions
from playprobe.versions.workspace.subject import Subject


@contextmanager
def opened(
    command: str, settings: SearchOptions, versions: list[Any], owner: str = ""
) -> Iterator[tuple[list[Subject], OutFolder]]:
    """`owner` is who the files in `out` belong to, if that is not the command."""
    game = game_of(settings, f"playprobe {command} game.py", versions[-1])
    check_folders(settings)
    out = OutFolder(settings.out, owner or command)
    with publishing_errors(out, command), open_versions(game, versions, settings) as subjects:
        yield subjects, out


def search_on_cluster(
    settings: SearchOptions,
    subjects: Sequence[Subject],
    agent: AgentChoice,
    options: _core.JobOptions,
    memory: StoredState,
    briefing: Briefing,
) -> list[_core.SearchResult]:
    """Nothing without `--cluster`. Otherwise `options` are left with the rest of the budget."""
    if not settings.cluster:
        return []
    from playprobe.jobs.searching.cluster_search import search_in_legs  # Dask is slow to import.

    result = search_in_legs(settings, subjects, agent, options.aims, memory.mined())
    options.seconds, options.steps = result.rest.budget or 0, result.rest.steps
    briefing.cluster_seconds = result.seconds
    briefing.notices += result.notices
    return result.earlier
