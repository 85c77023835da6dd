"""Seats, saves and speed in a C game."""

from pathlib import Path

import playprobe

RACE = """
#include <playprobe.h>
#include <string.h>
static struct { int place[2], turn; unsigned dice; } game;
__attribute__((noinline)) static int roll(void) {
  for (volatile int spin = 0; spin < SPINS; ++spin) {}
  game.dice = game.dice * 1664525u + 1013904223u;
  return 1 + (game.dice >> 16) % 6;
}
void playprobe_actions(playprobe_out* out) { playprobe_name(out, "roll"); }
void playprobe_reset(uint32_t seed) {
  game.place[0] = LEAD, game.place[1] = game.turn = 0, game.dice = seed;
}
const char* playprobe_step(int index, const char* action) {
  game.place[game.turn] += roll();
  game.turn ^= 1;
  return NULL;
}
void playprobe_facts(playprobe_out* out) {
  for (int seat = 0; seat < 2; ++seat) playprobe_int_at(out, "place", seat, game.place[seat]);
  playprobe_int(out, "player", game.turn);
  playprobe_int(out, "done", game.place[0] >= 20 || game.place[1] >= 20);
}
void playprobe_returns(playprobe_out* out) {
  for (int seat = 0; seat < 2; ++seat) playprobe_earned(out, game.place[seat] >= 20);
}
void playprobe_save(playprobe_out* out) { playprobe_bytes(out, &game, sizeof game); }
const char* playprobe_load(const void* bytes, size_t size) {
  if (size != SIZE) return "wrong size";
  memcpy(&game, bytes, sizeof game);
  return NULL;
}
"""


def compare(workshop, command, steps, **changed):
    usual = {"SPINS": 0, "LEAD": 0, "SIZE": 16}
    for version, values in (("old", usual), ("new", usual | changed)):
        options = " ".join(f"-D{name}={value}" for name, value in values.items())
        workshop.compile(RACE, version, options=options)
    report = command("libgame.so", "old", "new", steps=steps, html=False)
    for finding in report.findings:
        scenario = Path(report.path.parent, finding.scenario)
        assert [playprobe.replay(scenario, at).status for at in ("old", "new")] == [0, 1]
    return report.findings


def test_a_head_start_shifts_who_wins(workshop):
    [finding] = compare(workshop, playprobe.balance, 100_000, LEAD=4)
    assert "seat 0 wins 8" in finding.summary


def test_a_refused_save_is_a_finding(workshop):
    summaries = [each.summary for each in compare(workshop, playprobe.check, 500, SIZE=20)]
    assert "An old save does not load: playprobe_load refuses it: wrong size" in summaries


def test_the_sampler_names_the_function_that_got_slower(workshop):
    [finding] = compare(workshop, playprobe.check, 200, SPINS=100_000)
    assert (finding.kind, finding.cost["function"]) == ("slowdown", "roll")
