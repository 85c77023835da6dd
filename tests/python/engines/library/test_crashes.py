"""What is said of a compiled game that dies, and playing it again under a debugger."""

import subprocess
import sys

import pytest

import playprobe

PLAY = "\nstatic int play(int n) { return n == 2 ? fail() : 0; }\n"


def crash_of(workshop, source, **how):
    workshop.compile(source + PLAY, **how)
    report = playprobe.explore("v/libgame.so", steps=100, jobs=1, step_timeout=1, graph=False)
    [finding] = report.findings
    assert finding.steps == 1
    return finding


@pytest.mark.parametrize(
    ("body", "summary"),
    [
        ("return *(volatile int*)0;", "Segmentation fault"),
        ("int (*volatile none)(void) = 0; return none() + 1;", "Segmentation fault"),
        ("assert(1 > 2); return 0;", "Assertion `1 > 2` failed"),
        ("exit(3);", "Exited with status 3"),
        ("volatile char room[99]; room[0] = 1; return fail() + room[0];", "Stack overflow"),
        ("for (;;) {}", "Hangs"),
    ],
)
def test_a_death_names_its_cause_and_line(workshop, body, summary):
    source = f"#include <assert.h>\n#include <stdlib.h>\nstatic int fail(void) {{ {body} }}\n"
    assert crash_of(workshop, source).summary == f"{summary} in fail, game.c:3"


def test_an_optimised_build_gives_the_inlined_frames_of_its_stack(workshop):
    source = """static volatile int* volatile nowhere;
    static inline int peek(void) { return *nowhere; }
    static inline int fail(void) { return peek() + 1; }
    """
    finding = crash_of(workshop, source, trace="sample", options="-O2")
    frames = [line.strip() for line in finding.detail.splitlines()[1:4]]
    assert frames == ["peek, game.c:2", "fail, game.c:3", "play, game.c:5"]


def test_an_uncaught_exception_is_placed_where_it_was_thrown(workshop):
    source = "#include <vector>\nstatic int fail() { return std::vector<int>().at(4); }\n"
    finding = crash_of(workshop, source, compiler="g++")
    assert finding.summary == "Uncaught std::out_of_range in fail, game.cc:2"


def test_an_exception_in_a_thread_is_a_crash(workshop):
    source = """#include <thread>
    static void work() { throw 4; }
    static int fail() { std::thread(work).join(); return 0; }
    """
    finding = crash_of(workshop, source, compiler="g++")
    assert finding.summary == "Uncaught int in work, game.cc:2"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("sanitizer", "body", "summary"),
    [
        (
            "address",
            "int* p = malloc(4); free(p); return *p;",
            "AddressSanitizer: heap-use-after-free",
        ),
        ("undefined", "volatile int n = 2147483647; return n + 1;", "Undefined behaviour: signed"),
    ],
)
def test_a_sanitizer_report_is_a_crash(workshop, compiler, sanitizer, body, summary):
    source = f"#include <stdlib.h>\nstatic int fail(void) {{ {body} }}\n"
    finding = crash_of(workshop, source, compiler=compiler, options=f"-fsanitize={sanitizer}")
    assert finding.summary.startswith(summary)
    assert finding.summary.endswith(" in fail, game.c:2")


def test_a_crash_in_an_adapter_outside_the_version_is_an_error(workshop):
    (workshop.folder / "v").mkdir()
    (workshop.folder / "v/rules.c").write_text("int rule(int n) { return n; }")
    source = "int rule(int);\nstatic int play(int n) { return *(volatile int*)0 + rule(n); }"
    library = workshop.compile(source, "tools", options="../v/rules.c", name="adapter.c")
    library.rename(workshop.folder / "v/libgame.so")
    with pytest.raises(
        playprobe.PlayprobeError, match=r"in play, adapter\.c:2, which is the adapter"
    ):
        playprobe.explore("libgame.so", "v", steps=100)


def test_gdb_stops_on_the_line_of_a_scenarios_crash(workshop):
    finding = crash_of(workshop, "static int fail(void) {\n  return *(volatile int*)0;\n}\n")
    command = [sys.executable, "-m", "playprobe", "replay", f"playprobe-out/{finding.scenario}"]
    run = subprocess.run([*command, "--gdb"], input="bt\n", capture_output=True, text=True)
    assert run.returncode == 1
    assert "SIGSEGV" in run.stdout
    assert "return *(volatile int*)0;" in run.stdout
    assert "in play (n=2) at game.c:5" in run.stdout


def test_any_program_can_start_the_one_process_of_any_game(workshop, capfd):
    workshop.folder.joinpath("s.yaml").write_text("game: kitchen:keys\nturns:\n- input: up\n")
    assert playprobe.replay("s.yaml", under="env").status == 0
    assert "> up\n" in capfd.readouterr().out
