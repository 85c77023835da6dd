// Compares the statistics of two versions' matches.
//
// A block is one sample, so the luck of a player's own practice is part of the error. Both versions
// play each block on the same seeds, and the interval of a shift is that of the paired differences.
#pragma once

#include <cmath>
#include <map>
#include <span>
#include <vector>

#include "playprobe/verify/workers/matches.h"

namespace playprobe {

// All that one skill has played. A block is here only if both versions finished it.
struct Series {
  Lineup lineup;
  std::map<std::uint32_t, Both<Block>> blocks;  // By number.
  std::vector<Suspect> faults;                  // Of either version, and of any block.

  void serialize(auto& archive) { archive(lineup, blocks, faults); }
};

struct Shift {
  Statistic statistic;
  Both<double> value{};
  Both<double> margin{};  // Half of each value's interval, and of that of their difference.
  double shift_margin = 0;
  // A shift of this size would have been found nine times in ten. Infinite if none would.
  double could_see = 0;
  std::vector<std::uint32_t> edits;  // That moved it, if it is significant and they are known.

  double size() const { return value[kNew] - value[kOld]; }
  bool is_significant() const { return std::abs(size()) > shift_margin; }
};

struct Standings {
  Lineup lineup;
  std::uint64_t matches = 0;  // Of each version.
  std::vector<Shift> shifts;
};

// The chance that any interval of a run misses the true value.
inline constexpr double kBalanceErrorRate = 0.005;

// Whether it says who wins, or for one player how well.
bool is_headline(const Statistic& statistic, const Series& series);
// All intervals hold together with a chance of 1 - `error_rate`. The headlines get half of that.
std::vector<Standings> compare(std::span<const Series> all, double error_rate);
// Its intervals hold with a chance of 1 - `error_rate`, each by itself.
Shift shift_of(const Statistic& statistic, std::span<const Both<const Block*>> pairs,
               double error_rate);

// "random", "search" or "agent"
std::string_view name_of(Skill skill);
// "With random play, seat 0 wins 84% of matches, was 55% (+29 ± 3 points)"
std::string describe(const Shift& shift, Skill skill);

}  // namespace playprobe
