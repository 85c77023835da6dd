"""Libraries as games: their members, their builds, and what is wrong with them."""

import shutil
import subprocess
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError
from playprobe.installation import kit_files

EXAMPLE = Path(__file__).parents[4] / "examples/c_game"
DEARER = {"gold += 5": "gold += 6"}
MEMBERS = """
void playprobe_legal_actions(playprobe_out* out) {
  playprobe_name(out, farm.sown ? "water" : "sow");
  playprobe_name(out, "reap");
}
void playprobe_invariants(playprobe_out* out) { if (farm.growth > 2) playprobe_name(out, "dry"); }
void playprobe_tasks(playprobe_out* out) { playprobe_name(out, "wheat"); }
void playprobe_snapshot(playprobe_out* out) { playprobe_bytes(out, &farm, sizeof farm); }
void playprobe_restore(const void* bytes, size_t size) { memcpy(&farm, bytes, size); }
void playprobe_observation(playprobe_out* out) { playprobe_real(out, "height", farm.growth / 4.); }
void playprobe_frame(playprobe_out* out) {
  static uint8_t pixels[16 * 16 * 3];
  memset(pixels, 60 * farm.growth, sizeof pixels);
  playprobe_picture(out, 16, 16, pixels);
}
void playprobe_facts("""


def summaries(report):
    return [finding.summary for finding in report.findings]


def test_the_example_is_built_and_checked_and_its_scenarios_replay_anywhere(workshop, monkeypatch):
    assert len((EXAMPLE / "v1/farm.c").read_text().splitlines()) <= 50
    report = playprobe.check(config=EXAMPLE / "playprobe.toml", steps=20_000)
    assert "`reap`: wheat 3, was 2" in summaries(report)
    assert any(each.startswith("Floating point exception in sell") for each in summaries(report))
    monkeypatch.chdir("/")
    scenarios = workshop.folder / "playprobe-out/scenarios"
    for version, passed in (("v1", True), ("v2", False)):
        replay = playprobe.replay(scenarios, EXAMPLE / version)
        assert {result.passed for result in replay.results} == {passed}


def test_optional_members(workshop):
    game = workshop.open(workshop.farm(edits={"void playprobe_facts(": MEMBERS}))
    assert (game.legal, game.tasks) == (["sow", "reap"], ["wheat"])
    game.step("sow")
    saved = game.snapshot()
    for _ in range(3):
        game.step("water")
    assert game.broken == ["dry"]
    game.restore(saved)
    assert (game.facts, game.broken) == ({"sown": 1}, [])


@pytest.mark.parametrize("observe", ["state", "frames"])
def test_a_library_with_global_state_can_be_trained_on(workshop, observe):
    workshop.farm(edits={"void playprobe_facts(": MEMBERS})
    options = {"observe": observe, "steps": 600, "max_episode_steps": 20, "jobs": 1}
    training = playprobe.train("ppo", "v/libgame.so", **options)
    assert summaries(training) == ["Invariant broken: dry"]


def test_a_git_version_is_built_with_cmake_beside_a_stale_build(workshop):
    workshop.farm(".")
    Path("libgame.so").unlink()
    Path("prices.c").write_text("int price(void) {\n  return 5;\n}\n")
    source = Path("game.c").read_text().replace("gold += 5", "gold += price()")
    Path("game.c").write_text("int price(void);\n" + source)
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(farm C)\nfind_package(playprobe REQUIRED)\n"
        "add_library(prices SHARED prices.c)\nadd_library(game SHARED game.c)\n"
        "target_link_libraries(game prices)\nplayprobe_instrument(game prices)\n"
    )
    Path("playprobe.toml").write_text('build = "cmake -B build && cmake --build build"')
    git = "git -c user.name=a -c user.email=a@example.org"
    build = f"cmake -B build -DCMAKE_PREFIX_PATH={kit_files.FOLDER} && cmake --build build"
    subprocess.run(
        f"git init -q && git add . && {git} commit -qm 1 && {build}", shell=True, check=True
    )
    Path("prices.c").write_text(
        "int price(void) {\n  volatile int rich = 0; /* Never. */\n  if (rich)\n    return 9;\n"
        "  return 6;\n}\n"
    )

    report = playprobe.check("libgame.so", "git:HEAD", ".", steps=4000)
    assert summaries(report) == ["`sell`: gold 6, was 5"]
    assert report.coverage["functions"]["prices.c"] == ["price"]
    assert report.coverage["changed_lines_missed"] == {"prices.c": [4]}


def test_versions_that_were_built_elsewhere_and_have_no_sources_agree(workshop):
    for version, edits in (("old", None), ("new", DEARER)):
        Path(version).mkdir()
        shutil.copy(workshop.farm(f"source-{version}", edits), version)
    report = playprobe.check("new/libgame.so", "old", "new", steps=4000)
    assert summaries(report) == ["`sell`: gold 6, was 5"]
    assert list(report.coverage["functions"]) == ["game.c"]


def test_two_compilers_builds_of_one_source_raise_no_alarm(workshop):
    workshop.farm("old")
    workshop.farm("new", compiler="clang", options="-O2")
    assert playprobe.check("libgame.so", "old", "new", steps=20_000).status == 0


def test_state_that_leaks_across_resets_gets_a_process_for_each_episode(workshop):
    leak = {"  memset(&farm, 0, sizeof farm);\n": ""}
    workshop.farm("old", leak)
    workshop.farm("new", leak | DEARER)
    report = playprobe.check("libgame.so", "old", "new", steps=6000)
    assert summaries(report) == ["`sell`: gold 6, was 5"]
    assert any("leaks" in notice for notice in report.notices)


def test_a_version_without_its_own_library_is_refused(workshop):
    workshop.farm("new")
    Path("old").mkdir()
    with pytest.raises(PlayprobeError, match=r"version old has no libgame\.so: build it"):
        playprobe.check("new/libgame.so", "old", "new")


def test_a_failed_build_shows_the_compilers_words(workshop):
    workshop.farm()
    Path("v/game.c").write_text("int gold = silver;")
    with pytest.raises(PlayprobeError, match=r"(?s)v did not build.*game\.c:1:12: error.*silver"):
        playprobe.explore("libgame.so", "v", build="cc {flags} game.c -o {game}")


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"playprobe_facts": "show_facts"}, "lacks the symbol playprobe_facts"),
        (
            {
                "#include <playprobe.h>": "#define PLAYPROBE_HOST\n#include <playprobe.h>\n"
                "const uint32_t playprobe_interface = 9;"
            },
            "has interface version 9, and this playprobe has 1",
        ),
        (
            {"#include <playprobe.h>": "#define PLAYPROBE_HOST\n#include <playprobe.h>"},
            "#include <playprobe",
        ),
        ({"farm.gold += 5": "extern int tax; farm.gold += tax"}, "undefined symbol: tax"),
        ({'"sown"': '"gold"'}, "the fact 'gold' twice"),
        ({'"water"': '"sow"'}, "the action 'sow' twice"),
        ({'playprobe_int(out, "sown", farm.sown)': 'playprobe_name(out, "x")'}, "another function"),
    ],
)
def test_a_wrong_library_gets_the_cause(workshop, edits, message):
    workshop.farm(edits=edits, trace="sample")
    with pytest.raises(PlayprobeError, match=message):
        playprobe.explore("v/libgame.so", steps=10)


def test_a_file_that_is_no_library_is_refused(workshop):
    Path("libgame.so").write_text("not one" * 20)
    with pytest.raises(PlayprobeError, match=r"cannot load libgame\.so.*shared library"):
        playprobe.explore("libgame.so", steps=10)


def test_a_stripped_library_plays_without_traces_unless_they_are_asked_for(workshop):
    workshop.farm(options="-s")
    report = playprobe.explore("v/libgame.so", steps=100)
    assert (report.status, report.metrics["functions_reached"]) == (0, 0)
    assert "stripped" in report.notices[0]
    with pytest.raises(PlayprobeError, match=r"is stripped.*build it with -g"):
        playprobe.explore("v/libgame.so", steps=100, trace="exact")


def test_exact_traces_need_hooks(workshop):
    workshop.farm(trace="sample")
    with pytest.raises(PlayprobeError, match="has no hooks"):
        playprobe.explore("v/libgame.so", steps=100, trace="exact")


def test_without_debug_information_functions_are_named_by_their_symbols(workshop):
    game = workshop.open(workshop.farm(options="-g0"))
    game.step("sell")
    assert (game.calls[-1], game.lines) == (["playprobe_step", "sell"], [])
    assert "-g" in game.notices[0]


def test_bytes_that_are_not_utf8_become_text(workshop):
    edits = {'playprobe_int(out, "sown", farm.sown)': r'playprobe_text(out, "caf\xe9", "\xff")'}
    assert workshop.open(workshop.farm(edits=edits)).facts["caf\ufffd"] == "\ufffd"


def test_the_users_object_files_are_built_again(workshop):
    for version in ("old", "new"):
        workshop.farm(version, {"gold += 5": "gold += PRICE"}, options="-DPRICE=5")
        Path(version, "Makefile").write_text(
            "PRICE = 5\nlibgame.so: game.o\n\tcc $F game.o -o $@\n"
            "game.o: game.c\n\tcc $F -DPRICE=$(PRICE) -c game.c\n"
        )
    subprocess.run(["make", "-B", "PRICE=50", f"F={kit_files.flags('gcc')}"], cwd="new", check=True)
    assert (
        playprobe.check("libgame.so", "old", "new", build='make F="{flags}"', steps=4000).status
        == 0
    )


def test_an_adapter_that_the_old_version_lacks_gets_the_old_headers(workshop):
    for version, price in (("old", 5), ("new", 6)):
        Path(version).mkdir()
        Path(version, "price.h").write_text(f"#define PRICE {price}\n")
    workshop.farm(
        "new", {"gold += 5": "gold += PRICE", "<string.h>": '<string.h>\n#include "price.h"'}
    )
    Path("new/playprobe.toml").write_text('build = "cc {flags} {here}/game.c -o {game}"')
    report = playprobe.check("libgame.so", "old", "new", config="new/playprobe.toml", steps=4000)
    assert summaries(report) == ["`sell`: gold 6, was 5"]
    assert playprobe.replay("playprobe-out/scenarios", "old").status == 0


def test_a_library_that_was_not_rebuilt_is_refused(workshop):
    workshop.farm("old")
    shutil.copytree("old", "new")
    Path("new/game.c").write_text(Path("old/game.c").read_text().replace("+= 5", "+= 6"))
    with pytest.raises(PlayprobeError, match=r"game\.c differs.*libgame\.so is the same"):
        playprobe.check("libgame.so", "old", "new")


def test_a_changed_line_that_always_crashes_counts_as_reached(workshop):
    workshop.farm("old")
    workshop.farm("new", {"farm.gold += 5": "*(volatile int*)0 = 5"})
    report = playprobe.check("libgame.so", "old", "new", steps=2000)
    assert (report.metrics["changed_lines"], report.coverage["changed_lines_missed"]) == (1, {})


def test_a_game_seeded_from_the_clock_is_not_repeatable(workshop):
    edits = {"<string.h>": "<string.h>\n#include <time.h>", "1 + (int)(seed % 2)": "time(0) % 1000"}
    workshop.farm(edits=edits)
    diagnosis = playprobe.doctor("v/libgame.so", steps=100)
    assert diagnosis.checks[0].result == "problem"


def test_a_cxx_member_with_other_parameters_is_refused(workshop):
    wrong = "void playprobe_invariants(const playprobe_out*) {}\nvoid playprobe_facts("
    workshop.farm(edits={"void playprobe_facts(": wrong}, compiler="g++")
    with pytest.raises(PlayprobeError, match=r"playprobe_invariants in libgame\.so is not as"):
        playprobe.explore("v/libgame.so", steps=10)


@pytest.mark.parametrize("trace", ["exact", "sample"])
def test_what_a_step_prints_is_compared(workshop, trace):
    for version, animal in (("old", "wolf"), ("new", "{enemy}")):
        bite = f'if (a == 1) puts("The {animal} bites.");'
        source = f"#include <stdio.h>\nstatic int play(int a) {{ {bite} return 0; }}"
        workshop.compile(source, version, trace=trace)
    report = playprobe.check("libgame.so", "old", "new", steps=300, jobs=1)
    assert [finding.summary for finding in report.findings] == [
        "`b`: prints 'The {enemy} bites.', was 'The wolf bites.'"
    ]


def test_a_new_library_that_does_not_load_crashes_at_the_start(workshop):
    workshop.compile("static int play(int a) { return a; }", "old")
    workshop.compile("int gone(void);\nstatic int play(int a) { return gone(); }", "new")
    [finding] = playprobe.check("libgame.so", "old", "new", steps=300, jobs=1).findings
    assert (finding.kind, finding.steps) == ("crash", 0)
    assert "undefined symbol: gone" in finding.summary
