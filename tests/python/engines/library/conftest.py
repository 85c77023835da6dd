"""Compiles small games, and plays them in this process or through the commands."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from playprobe import _core
from playprobe.installation import kit_files

FARM = (Path(__file__).parents[4] / "examples/c_game/v1/farm.c").read_text()

# What a test's own code needs to be a game: it defines `play`, which gets the action's number.
FRAME = """
#include <playprobe.h>
static int total;
void playprobe_actions(playprobe_out* out) {
  const char* names[] = {"a", "b", "c"};
  for (int i = 0; i < 3; ++i) playprobe_name(out, names[i]);
}
void playprobe_reset(uint32_t seed) { total = 0; }
const char* playprobe_step(int index, const char* action) { total += play(index); return NULL; }
void playprobe_facts(playprobe_out* out) { playprobe_int(out, "total", total); }
"""


class Workshop:
    def __init__(self, folder):
        self.folder = folder

    def compile(self, source, version="v", *, compiler="gcc", trace="exact", options="", name=None):
        if not shutil.which(compiler):
            pytest.skip(f"{compiler} is not installed")
        file = self.folder / version / (name or ("game.cc" if "++" in compiler else "game.c"))
        file.parent.mkdir(exist_ok=True)
        file.write_text(source if "playprobe.h" in source else source + FRAME)
        flags = kit_files.flags("clang" if "clang" in compiler else "gcc", trace)
        command = [compiler, file.name, *shlex.split(f"{flags} {options}"), "-o", "libgame.so"]
        subprocess.run(command, cwd=file.parent, check=True)
        return file.with_name("libgame.so")

    def farm(self, version="v", edits=None, **how):
        source = FARM
        for before, after in (edits or {}).items():
            assert before in source
            source = source.replace(before, after)
        return self.compile(source, version, **how)

    def open(self, library, trace=None, **sampling):
        """Only for a game that does not crash."""
        options = _core.Sampling()
        for name, value in sampling.items():
            setattr(options, name, value)
        console = _core.Console(_core.library_game(library, [library.parent], [], trace, options))
        console.reset(0)
        return console

    @staticmethod
    def line_of(text, source):
        return next(n for n, line in enumerate(source.splitlines(), 1) if text in line)


@pytest.fixture
def workshop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Workshop(tmp_path.resolve())
