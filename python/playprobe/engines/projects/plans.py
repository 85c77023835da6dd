"""Finds the project in each version, and plans how it is started."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from playprobe.engines.locating import implied
from playprobe.engines.projects.engine import Engine, ProcessEngine, Start
from playprobe.errors import PlayprobeError
from playprobe.versions.building.build import build
from playprobe.versions.provenance import node_packages
from playprobe.versions.resolving.version import Surroundings, Version, resolve_all
from playprobe.versions.workspace.plan import Plan
from playprobe.versions.workspace.setup import Setup
from playprobe.versions.workspace.wiping import remove

# In any of the adapters' languages, outside a comment.
_DEFINES_FACTS = re.compile(r"^(?:(?!#|//|--).)*\bfacts[\"'\]]*\s*[=(:]", re.MULTILINE)


def project_versions(
    engine: Engine, folder: Path, names: Sequence[str | None], around: Surroundings
) -> list[Version]:
    """The working folder of each is where it has the project."""
    adapter = folder / engine.adapter
    versions = resolve_all(names, adapter, around, lambda: implied.copy_whole(folder, around))
    holders = [each.original for each in versions if each.original]
    places = [folder.relative_to(each) for each in holders if folder.is_relative_to(each)]
    placed = []
    for version in versions:
        candidates = (*places, version.cwd, Path())
        place = next((p for p in candidates if engine.holds_project(version.files / p)), None)
        if place is None:
            raise PlayprobeError(
                f"version {version.name} is no project for {engine.name}, which has {engine.sign}. "
                "Name the project's own folder"
            )
        ignored = tuple(each for each in version.ignored if Path(each).name not in engine.caches)
        placed.append(replace(version, cwd=place, ignored=ignored))
        for cache in engine.caches:
            remove(version.files / place / cache)
    return placed


def adapter_of(engine: Engine, version: Version, folder: Path, around: Surroundings) -> Path | None:
    """The version's own, relative to it, or else a copy of the one in the user's `folder`."""
    own = version.cwd / engine.adapter
    if (version.files / own).is_file():
        return own
    if (folder / engine.adapter).is_file():
        return Path(shutil.copy(folder / engine.adapter, around.new_folder()))
    return None


def reflects(adapter: Path | None, version: Version) -> bool:
    """Whether the facts are found by reflection."""
    text = (version.files / adapter).read_text(errors="replace") if adapter else ""
    return not _DEFINES_FACTS.search(text)


def plan_process(
    engine: ProcessEngine,
    folder: Path,
    versions: Sequence[Version],
    around: Surroundings,
    setup: Setup,
) -> list[Plan]:
    program = engine.program(setup.engine)
    plans = {}
    for version in dict.fromkeys(versions):
        adapter = adapter_of(engine, version, folder, around)
        spare = version.files / adapter if adapter else None  # For a hybrid that undoes its adding.
        plans[version] = plan = Plan(
            "exec",
            str(spare or ""),
            version.name,
            pristine=str(build(version, versions, setup, around)),
            sources=str(version.files),
            cwd=str(version.cwd),
            installed=node_packages.installed(version, versions),
            command=(program,),
            names_version=True,
            engine=engine.name,
            reflects=reflects(adapter, version),
            **version.lineage(versions),
        )
        engine.warm_up(start_of(engine, plan, Path(plan.pristine), around.scratch))
    return [plans[version] for version in versions]


def start_of(engine: Engine, plan: Plan, copy: Path, scratch: Path) -> Start:
    folder = Path(os.path.normpath(copy / plan.cwd))
    adapters = (folder / engine.adapter, Path(plan.target))
    adapter = next((each for each in adapters if each.is_file()), None)
    original = Path(plan.original, plan.cwd) if plan.original else None
    return Start(plan.command[0], folder, Path(plan.cwd), adapter, original, scratch / "engine")
