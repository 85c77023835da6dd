// How one version's numbers have moved, by names: all that the learned oracles go by.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "playprobe/envs/core/script.h"

namespace playprobe {

// One number. Steps that end the episode are left out, since the last blow may be any size.
struct Stock {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  double highest_start = -HUGE_VAL;
  std::uint64_t rises = 0;
  std::uint64_t falls = 0;
  std::uint64_t emptied = 0;  // Falls that left less than they took.
  std::uint64_t filled = 0;   // Rises to `highest`.
  bool held_back = false;  // At `highest`, a rise that is otherwise sure was cut short or refused.
  bool fatal = false;      // The game has ended as it ran out.
  std::optional<Script> below_zero;
  Script to_highest;

  bool starts_full() const { return highest_start == highest && filled > 0; }
  bool is_flag() const { return lowest >= 0 && highest <= 1; }
  void merge(const Stock& other);
  void serialize(auto& archive) {
    archive(lowest, highest, highest_start, rises, falls, emptied, filled, held_back, fatal,
            below_zero, to_highest);
  }
};

using Amounts = std::map<std::string, double>;

// What one step did. A text that changes counts as one less of "fact=old" and one more of
// "fact=new".
struct Deal {
  Amounts changes;
  Script witness;  // It ends with the step.

  const std::string& action() const { return witness.actions.back(); }
  void serialize(auto& archive) { archive(changes, witness); }
};

struct Books {
  std::map<std::string, Stock> stocks;
  std::vector<Deal> trades;  // Steps that used something up and gave something, in one place.
  std::vector<Deal> basis;   // Every step's changes to numbers are a sum of multiples of these.
  // For the question whether play can get stuck.
  std::vector<Script> turning_points;  // Steps of a rare kind, the rarest first, and long walks.
  std::set<std::pair<std::string, std::string>> tasks_together;
  std::set<std::pair<Seed, std::string>> tasks_by_seed;

  void merge(Books more);
  void serialize(auto& archive) {
    archive(stocks, trades, basis, turning_points, tasks_together, tasks_by_seed);
  }
};

}  // namespace playprobe
