"""What each source of traces costs, against the depth of the call stack.

    ./run python benchmarks/native_tracing.py [--soak SAMPLES]

A step goes down a chain of distinct functions, and at the bottom calls one more over and over. Each
figure is the time beyond that of the same code untraced: the median of rounds in which all
setups take turns. It needs gcc, g++ and uftrace. With --soak it samples code that allocates and
throws instead, and checks every stack.
"""

import argparse
import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playprobe import _core
from playprobe.engines.python import GameCode, load_game_file, python_game
from playprobe.installation import kit_files

ROOT = Path(__file__).parents[1]
DEPTHS = (1, 4, 16, 64, 256)
ROUNDS = 15
CALLS = 2_000_000
PYTHON_CALLS = 50_000
HIGH_RATE = 20_000

GAME = """
#include <playprobe.h>
void playprobe_actions(playprobe_out* out) { playprobe_name(out, "go"); }
void playprobe_reset(uint32_t seed) {}
const char* playprobe_step(int index, const char* action) { play(); return 0; }
void playprobe_facts(playprobe_out* out) {}
"""

# Times its steps under a timer whose handler does nothing: the least that any sampler could cost.
MAIN = """
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
static void ignore(int unused) {}
int main(int count, char** words) {
  long rate = atol(words[1]), steps = atol(words[2]), period = rate ? 1000000000 / rate : 0;
  struct itimerspec times = {{0, period}, {0, period}};
  struct timespec a, b;
  timer_t timer;
  signal(SIGALRM, ignore);
  timer_create(CLOCK_MONOTONIC, 0, &timer);
  timer_settime(timer, 0, &times, 0);
  clock_gettime(CLOCK_MONOTONIC, &a);
  for (long i = 0; i < steps; ++i) play();
  clock_gettime(CLOCK_MONOTONIC, &b);
  printf("%.9f", (b.tv_sec - a.tv_sec + (b.tv_nsec - a.tv_nsec) / 1e9) / steps);
}
"""

THROWING = """
#include <map>
#include <stdexcept>
#include <string>
[[gnu::noinline]] static int dig(int n) {
  std::map<int, std::string> bag{{n, std::string(100 + 999 * n, 'x')}};
  if (n == 0) throw std::runtime_error(bag[n]);
  return dig(n - 1) + bag[n][n];
}
static volatile int caught;
[[gnu::noinline]] static void play() {
  for (int i = 0; i < 300; ++i) try { dig(i % 12); } catch (const std::exception&) { caught += 1; }
}
"""


def chain(depth: int, calls: int = CALLS, scopes: bool = False) -> str:
    """The last call is `depth` below `play`."""
    parameter, argument, scope = ("Tracer& t", "t", "PLAYPROBE_SCOPE(t);") if scopes else [""] * 3
    head = "static __attribute__((noipa)) void"
    text = "static volatile int sink;\n"
    if scopes:
        text += '#include "playprobe/instrumentation/scopes/scope.h"\n'
        text += f"using Tracer = playprobe::Tracer<{calls + 300}>;\n"
    text += f"{head} f0({parameter}) {{ {scope} sink = 1; }}\n"
    body = f"for (int i = 0; i < {calls}; ++i) f0({argument});"
    for level in range(1, depth):
        text += f"{head} f{level}({parameter}) {{ {scope} {body} sink = 2; }}\n"
        body = f"f{level}({argument});"
    start = f"static playprobe::Call all[{calls + 300}]; Tracer t(all);" if scopes else ""
    return text + f"{head} play(void) {{ {start} {body} sink = 3; }}\n"


def compile_in(folder: Path, source: str, flags: str, suffix: str = ".c") -> Path:
    folder = Path(tempfile.mkdtemp(dir=folder))
    (folder / f"game{suffix}").write_text(source)
    compiler = ["gcc"] if suffix == ".c" else ["g++", "-std=c++20", "-Wno-volatile"]
    command = [*compiler, "-O2", *shlex.split(flags), f"game{suffix}", "-o", "game.so"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "game.so"


def console(library: Path, trace: str, per_second: int = 0) -> _core.Console:
    sampling = _core.Sampling()
    sampling.per_second, sampling.replay = per_second, False
    game = _core.Console(_core.library_game(library, [library.parent], [], trace, sampling))
    game.reset(0)
    return game


def python_console(folder: Path, depth: int, *, traced: bool) -> _core.Console:
    folder = Path(tempfile.mkdtemp(dir=folder))
    body, text = f"for _ in range({PYTHON_CALLS}): f0()", "def f0(): pass\n"
    for level in range(1, depth):
        text, body = f"{text}def f{level}():\n  {body}\n", f"f{level}()"
    (folder / "game.py").write_text(
        f"{text}class Game:\n  actions = ['go']\n  def reset(self, seed): pass\n"
        f"  def facts(self): return {{}}\n  def step(self, action):\n    {body}\n"
    )
    make = load_game_file(folder / "game.py")
    game = _core.Console(python_game(make, GameCode(folder, ()), traced=traced))
    game.reset(0)
    return game


def stepping(game: _core.Console, steps: int = 1) -> Callable[[], float]:
    def seconds() -> float:
        game.step("go")
        start = time.perf_counter()
        for _ in range(steps):
            game.step("go")
        return (time.perf_counter() - start) / steps

    return seconds


def recording(program: Path) -> Callable[[], float]:
    """The program times itself, so uftrace is charged for neither its start nor its writer."""
    command = ["uftrace", "record", "--no-libcall", "-D", "1024", "-d", f"{program}.data", program]
    command += ["0", "1"]
    return lambda: float(subprocess.run(command, capture_output=True, check=True).stdout)


def running(program: Path, signals_per_second: int) -> Callable[[], float]:
    command = [program, str(signals_per_second), "10"]
    return lambda: float(subprocess.run(command, capture_output=True, check=True).stdout)


def measure(folder: Path, depth: int) -> list[str]:
    exact, bare = kit_files.flags("gcc"), kit_files.flags("gcc", "sample")
    calls_only = exact.replace("-fsanitize-coverage=trace-pc,trace-cmp", "")
    core = kit_files.FOLDER.with_name("libplayprobe.so")
    headers = f"{bare} -I{ROOT}/build/run/include/instrumentation -Wl,--no-as-needed {core}"
    source = chain(depth) + GAME
    plain = compile_in(folder, source, bare)
    program = compile_in(folder, chain(depth) + MAIN, "")
    scoped = compile_in(folder, chain(depth, scopes=True) + GAME, headers, ".cc")
    setups = {
        "plain": stepping(console(plain, "sample"), 10),
        "1 kHz": stepping(console(plain, "sample", 1000), 10),
        "high": stepping(console(plain, "sample", HIGH_RATE), 10),
        "scopes": stepping(console(scoped, "sample"), 5),
        "calls": stepping(console(compile_in(folder, source, calls_only), "exact"), 3),
        "lines": stepping(console(compile_in(folder, source, exact), "exact"), 3),
        "uftrace": recording(compile_in(folder, chain(depth) + MAIN, "-finstrument-functions")),
        "program": running(program, 0),
        "empty 1 kHz": running(program, 1000),
        "empty high": running(program, HIGH_RATE),
        "python": stepping(python_console(folder, depth, traced=False)),
        "traced": stepping(python_console(folder, depth, traced=True)),
    }
    rounds = [{name: run() for name, run in setups.items()} for _ in range(ROUNDS)]

    def median(figure: Callable[[dict[str, float]], float]) -> float:
        return statistics.median(map(figure, rounds))

    def per_call(name: str, base: str = "plain", calls: int = CALLS) -> str:
        return f"{1e9 * median(lambda each: each[name] - each[base]) / calls:.1f} ns"

    def per_signal(name: str, base: str) -> str:
        lost = median(lambda each: 1 - each[base] / each[name])
        return f"{1e6 * lost / HIGH_RATE:.0f} µs"

    def slowdown(name: str, base: str) -> str:
        """It is small beside the noise, so it gets many more rounds."""
        ratios = [setups[name]() / setups[base]() for _ in range(5 * ROUNDS)]
        return f"{statistics.median(ratios) - 1:.1%}"

    return [
        *map(per_call, ("scopes", "calls", "lines", "uftrace")),
        per_call("traced", "python", PYTHON_CALLS),
        per_signal("high", "plain"),
        per_signal("empty high", "program"),
        slowdown("1 kHz", "plain"),
        slowdown("empty 1 kHz", "program"),
    ]


def soak(folder: Path, wanted: int) -> None:
    library = compile_in(folder, THROWING + GAME, kit_files.flags("gcc", "sample"), ".cc")
    game = console(library, "sample", HIGH_RATE)
    samples = whole = 0
    start, memory = time.monotonic(), []
    while samples < wanted:
        game.step("go")
        stacks = game.calls
        samples += len(stacks)
        whole += sum(stack[0] in ("playprobe_step", "play") for stack in stacks)
        if samples > wanted * len(memory) / 2:
            memory.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
    print(f"{samples:,} samples in {time.monotonic() - start:.0f} s")
    print(
        f"{whole / samples:.3%} unwound to the step. Peak MB at the start, half and end: {memory}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soak", type=int, metavar="SAMPLES")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.soak:
            return soak(Path(folder), arguments.soak)
        print("| Depth | Scope macro | Hooks | With lines | uftrace | Python | A sample |", end=" ")
        print("An empty signal | At 1 kHz | Empty, at 1 kHz |")
        for depth in DEPTHS:
            print("|", depth, "|", " | ".join(measure(Path(folder), depth)), "|", flush=True)


if __name__ == "__main__":
    main()
