"""However a file is damaged, its reader gives a result or a message."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

import playprobe
from playprobe.formats.accepted import read_accepted
from playprobe.formats.scenario import load_scenario
from playprobe.knowledge.extracting import load_extractor
from playprobe.notes import read_notes
from playprobe.options.commands.check import CheckOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.options.story_folders import BUILT_IN
from playprobe.stories.loading import load_story

HERE = Path(__file__).parent
[STATE] = (HERE / "1" / "state").iterdir()
NOTES = sorted((HERE.parent / "notes" / "samples").iterdir())
SETTINGS = b'game = "g.py"\nmask = ["a"]\n[check]\nold = 1\nbudget = 2.5\n[renames]\na.b = "c"\n'
PATTERNS = b'{"logs": [{"pattern": "(a)(?P<b>b)", "triples": [["{b}", "c", "{1}"]]}], "tasks": []}'
PIECES = [
    *(bytes([each]) for each in b"\0\t\r\n \"'#&*!|>-:,=[]{}\\%0\xff"),
    *(b"null", b"-1", b"1e999", b"9" * 30, b"<<: ", b"&a ", b"*a", b"!!set ", b"? ", b"---\n"),
    *(b"[]", b"{}", b"\xef\xbb\xbf", b"\\ud800", b"\xe2\x80\xa8", b"[" * 2000),
]


def read_graph(file):
    graph = playprobe._core.Graph(file)
    return graph.edges(None, None), [graph.mined(each).rules for each in graph.versions()]


READERS = {
    "scenario": (HERE / "1/out/scenarios/change-2de431.yaml", load_scenario),
    "accepted": (HERE / "1/playprobe-accepted.yaml", read_accepted),
    "report": (HERE / "1/out/report.json", lambda file: playprobe.repair(out=file.parent)),
    "episodes": (STATE / "ca2-1/play.episodes", playprobe.load_episodes),
    "graph": (STATE / "graph.sqlite", read_graph),
    "index": (STATE / "ca2-1/data/index.json", lambda f: playprobe.load_demonstrations(f.parent)),
    "chapter": (
        next((BUILT_IN / "night-ferry/chapters").iterdir()),
        lambda file: load_story(file.parents[1]),
    ),
    "settings.toml": (SETTINGS, lambda file: resolve_settings(CheckOptions, "check", {}, file)),
    "patterns.json": (PATTERNS, load_extractor),
    **{each.stem: (each, lambda file: read_notes(file, "1.0", "2.0")) for each in NOTES},
}
EDITS = st.lists(
    st.tuples(st.integers(0, 99_991), st.integers(0, 12), st.sampled_from([b"", *PIECES])),
    min_size=1,
    max_size=3,
)


@pytest.mark.parametrize("kind", READERS)
def test_damage_never_gives_a_traceback(kind, tmp_path):
    sample, read = READERS[kind]
    file = tmp_path / kind
    if isinstance(sample, Path):
        shutil.copytree(sample.parents[1], tmp_path / "copy")
        file, sample = tmp_path / "copy" / sample.parent.name / sample.name, sample.read_bytes()

    @seed(1)
    @settings(max_examples=60, deadline=None, database=None, suppress_health_check=HealthCheck)
    @given(EDITS)
    def survives(edits):
        content = bytearray(sample)
        for place, length, piece in edits:
            place = place * 7919 % len(content)
            content[place : place + (len(piece) if kind == "graph" else length)] = piece
        file.write_bytes(content)
        with suppress(playprobe.PlayprobeError):
            read(file)

    survives()
