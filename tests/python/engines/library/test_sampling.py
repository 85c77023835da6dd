"""Traces from the sampling profiler, and `profile`."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import playprobe
from playprobe import _core
from playprobe.commands.profile.flame_graph import flame_graph
from playprobe.commands.profile.stacks import folded

WORK = """
static volatile unsigned sink = 1;
static inline void churn(int n) { for (int i = 0; i < n; ++i) sink = sink * 31 % 1009; }
static inline void inlined(void) { churn(20); }
static __attribute__((noinline)) void heavy(void) { churn(200); sink = 1; }
static __attribute__((noinline)) void light(void) { churn(20); sink = 1; }
static int play(int n) {
  if (n == 0) { heavy(); inlined(); }
  if (n == 1) light();
  return n < 2;
}
"""


def functions(game):
    return {stack[-1] for stack in game.calls}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_replay_finds_the_functions_of_a_step_too_short_to_be_sampled(workshop, compiler):
    game = workshop.open(workshop.compile(WORK, compiler=compiler, trace="sample", options="-O2"))
    game.step("a")
    assert game.sampled
    assert ["playprobe_step", "play", "inlined", "churn"] in game.calls
    assert functions(game) == {"playprobe_step", "play", "heavy", "inlined", "churn"}
    game.step("b")
    assert functions(game) == {"playprobe_step", "play", "light", "churn"}
    assert game.facts == {"total": 2}
    assert "sampled" in game.notices[0]


def test_replay_does_not_disturb_state_that_outlives_a_reset(workshop):
    source = "static int calls;\nstatic int play(int n) { return ++calls; }"
    game = workshop.open(workshop.compile(source, trace="sample"))
    game.step("a"), game.step("b")
    assert game.facts == {"total": 1 + 2}


def test_replay_leaves_the_games_place_in_an_open_file(workshop):
    source = """
    #include <fcntl.h>
    #include <unistd.h>
    static int file;
    static int play(int n) {
      unsigned char next = 0;
      if (!file) file = open("tape", O_RDONLY);
      return read(file, &next, 1) * next;
    }
    """
    Path("tape").write_bytes(bytes([1, 2, 4]))
    game = workshop.open(workshop.compile(source, trace="sample"))
    for action in "abc":
        game.step(action)
    assert game.facts == {"total": 7}


def test_each_sample_belongs_to_its_own_step(workshop):
    library = workshop.compile(WORK, trace="sample", options="-O2")
    game = workshop.open(library, replay=False, per_second=20_000)
    seen = {"a": [], "b": []}
    while min(map(len, seen.values())) < 50:
        for action, names in seen.items():
            game.step(action)
            names += [name for stack in game.calls for name in stack if name in ("heavy", "light")]
    assert (set(seen["a"]), set(seen["b"])) == ({"heavy"}, {"light"})


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_stacks_stay_whole_in_code_that_allocates_and_throws(workshop, compiler):
    source = """
    #include <stdexcept>
    #include <string>
    [[gnu::noinline]] static int dig(int n) {
      std::string text(100 + 50 * n, 'x');
      if (n == 0) throw std::runtime_error(text);
      return dig(n - 1) + text[n];
    }
    [[gnu::noinline]] static int play(int n) {
      for (int i = 0; i < 100; ++i) try { n += dig(8); } catch (const std::exception&) { ++n; }
      return n;
    }
    """
    library = workshop.compile(source, compiler=compiler, trace="sample", options="-O2")
    game = workshop.open(library, replay=False, per_second=20_000)
    samples, steps = [], 0
    while len(samples) < 5000:
        game.step("a")
        samples += game.calls
        steps += 1
    assert game.facts == {"total": 100 * steps}
    assert sum(stack[:3] == ["playprobe_step", "play", "dig"] for stack in samples) > 4000


def test_a_built_in_game_sampled_has_the_names_of_its_exact_trace():
    exact = _core.builtin_game("kitchen", "4-clean")
    games = [
        _core.Console(each) for each in (exact, _core.sampled_builtin(exact, _core.Sampling()))
    ]
    for game in games:
        game.reset(0)
        game.step(game.legal[0])
    assert games[0].facts == games[1].facts
    assert len(functions(games[1]) & functions(games[0])) > len(functions(games[0])) / 2
    assert games[1].sampled


def test_the_graph_and_the_findings_can_come_from_samples(workshop):
    workshop.farm("old", trace="sample", options="-O1")
    workshop.farm("new", {"gold += 5": "gold += 6"}, trace="sample", options="-O1")
    report = playprobe.check("libgame.so", "old", "new", steps=4000, trace="sample")
    assert [finding.summary for finding in report.findings] == ["`sell`: gold 6, was 5"]
    assert "playprobe_step" in report.coverage["functions"]["game.c"]


def test_explore_samples_a_built_in_game(workshop):
    report = playprobe.explore("kitchen", "4-clean", steps=30, jobs=1, trace="sample")
    assert report.metrics["functions_reached"] > 3


def test_a_python_game_refuses_to_be_sampled(workshop):
    with pytest.raises(playprobe.PlayprobeError, match="leave the option out"):
        playprobe.explore("gym:CartPole-v1", trace="sample")


def test_profile_splits_time_by_action_and_writes_coverage(workshop):
    source = WORK.replace("  return n < 2;", "  if (n == 7)\n    light();\n  return n < 2;")
    workshop.compile(source.replace("churn(200)", "churn(4000)"))
    profile = playprobe.profile("v/libgame.so", steps=20_000, jobs=1, out="out")
    assert profile.by_action().most_common(1)[0][0] == "a"
    assert max(profile.stacks, key=profile.stacks.get)[-2:] == ("heavy", "churn")

    files = {file.name: file.read_text() for file in profile.files}
    assert "a;playprobe_step;play;heavy;churn " in files["profile.folded"]
    assert "heavy" in "".join(ElementTree.fromstring(files["profile.svg"]).itertext())
    views = json.loads(files["profile.speedscope.json"])["profiles"]
    assert [view["name"] for view in views[:2]] == ["All actions", "a"]
    assert views[0]["endValue"] == profile.metrics["samples"]
    never = workshop.line_of("n == 7", source) + 1
    assert {"SF:game.c", f"DA:{never - 1},1", f"DA:{never},0", "FNDA:1,heavy"} <= {
        *files["coverage.info"].splitlines()
    }


def test_profile_counts_calls_in_a_python_game(workshop):
    shop = Path(__file__).parents[4] / "examples/shop/v1/game.py"
    profile = playprobe.profile(shop, steps=500, jobs=1)
    assert profile.unit == "calls"
    assert profile.by_function()["Game.step"] >= 400


def test_names_stay_text_in_a_flame_graph_and_in_folded_stacks():
    stacks = {("<script>&\x07", "a;b\nc"): 2}
    drawn = ElementTree.fromstring(flame_graph(stacks, "</svg>", "samples"))
    assert "<script>& " in "".join(drawn.itertext())
    assert folded(stacks) == "<script>&\x07;a,b c 2\n"
