"""How much of a game that others wrote is reached in a minute, with no model."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

import playprobe
from playprobe.versions.resolving.pip import install

from .runs import run_all

_SECONDS = 60


def rooms(out: Path, seeds: range, *others: Path) -> None:
    """`others` are transcripts of another player."""
    played = run_all(_play_adventure, [(seed,) for seed in seeds], out)
    known = _descriptions()
    for transcript in [*played, *others]:
        with Path(transcript).open() as lines:
            texts = [json.loads(line)["narration"] for line in lines]
        shown = {f" {_plain(text)} " for text in {*texts}}
        found = {room for words, room in known.items() if any(f" {words} " in t for t in shown)}
        print(f"{transcript}: {len(found)} of {len({*known.values()})} rooms in {len(texts)} turns")


def ink(out: Path, seeds: range, *stories: Path) -> None:
    cases = [(story.absolute(), seed) for story in stories for seed in seeds]
    for (story, seed), got in zip(cases, run_all(_play_ink, cases, out), strict=True):
        print(
            f"{story.name}, seed {seed}: {got['knots_reached']} of {got['knots']} knots and "
            f"{got['endings_reached']} of {got['endings']} endings in {got['steps']} turns"
        )


def _play_adventure(folder: Path, seed: int) -> str:
    program = shutil.which("advent") or "/usr/games/advent"
    os.chdir(folder)  # Each game gets a private copy of the working folder.
    opening = ["no", "seed {seed}"]
    playprobe.playtest(
        f"exec:{program}", budget=_SECONDS, seed=seed, first_input=opening, out=folder / "out"
    )
    return str(folder / "out" / "transcript.jsonl")


def _play_ink(folder: Path, story: Path, seed: int) -> dict[str, Any]:
    return playprobe.playtest(story, budget=_SECONDS, seed=seed, out=folder / "out").metrics


def _descriptions() -> dict[str, str]:
    """The original cave's rooms by their long and short texts, from a port that has its data.

    Rooms that read alike count as one, and a passing remark is no room.
    """
    data = next(install("adventure==1.7", print).package.rglob("advent.dat")).read_text()
    long, short, travel = (part.splitlines()[1:] for part in re.split(r"(?m)^-1.*\n", data)[:3])
    forced = {line.split()[0] for line in travel if line.split()[2:] == ["1"]}
    texts: list[dict[str, str]] = [{}, {}]
    for own, lines in zip(texts, (long, short), strict=True):
        for room, text in (line.split("\t", 1) for line in lines):
            own[room] = f"{own.get(room, '')} {text}"
    return {
        _plain(text): _plain(texts[0][room])
        for own in texts
        for room, text in own.items()
        if room not in forced and text.split()[0].startswith("YOU")
    }


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[a-z]+", text.lower()))
