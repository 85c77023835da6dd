// Plays kitchen in its own words, so that a test reads as an example.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/kitchen/answer_key.h"

namespace playprobe::kitchen {

inline std::vector<std::string> split(std::string_view list, std::string_view separator = ", ") {
  std::vector<std::string> parts;
  while (!list.empty()) {
    const std::size_t end = std::min(list.find(separator), list.size());
    parts.emplace_back(list.substr(0, end));
    list.remove_prefix(std::min(end + separator.size(), list.size()));
  }
  return parts;
}

struct Shift {
  explicit Shift(int version, Seed seed = 0, BugSet bugs = kNoBugs,
                 Controls controls = Controls::kCommands)
      : game(kitchen_with(version, bugs, controls, vocabulary)) {
    reset(seed);
  }

  void reset(Seed seed) {
    crash.reset();
    game->reset(seed, outcome);
  }

  // Plays actions separated by commas, each of which must be legal.
  Shift& play(std::string_view actions) {
    for (const std::string& name : split(actions)) {
      const std::optional<ActionId> action = vocabulary.actions.find(name);
      if (!action || over() || !outcome.allows(*action)) {
        throw std::logic_error("cannot play '" + name + "'");
      }
      step(*action);
    }
    return *this;
  }

  void step(ActionId action) {
    try {
      game->step(action, outcome);
    } catch (const GameCrash& failure) {
      crash = failure.fault();
    }
  }

  ActionId choose(std::mt19937& random) const {
    return outcome.all_legal ? random() % vocabulary.listed_actions
                             : outcome.legal[random() % outcome.legal.size()];
  }

  bool over() const { return crash || outcome.over(); }
  Literal fact(std::string_view name) const {
    return outcome.facts.literal(vocabulary.facts.find(name).value_or(kMaxFactNames));
  }
  double reward() const { return outcome.facts[kReward].number(); }
  int ticks() const { return game->state().ticks; }

  // What one more action earns, apart from the cost of its key presses.
  double earnings(std::string_view action) {
    const int before = ticks();
    play(action);
    return static_cast<double>(std::lround(reward() * 10) + ticks() - before) / 10;
  }

  Vocabulary vocabulary;
  std::unique_ptr<FlatGame<Kitchen>> game;
  Outcome outcome;
  std::optional<Fault> crash;
};

// One seed for each layout.
inline std::vector<Seed> seed_for_each_layout() {
  std::vector<Seed> seeds;
  for (Seed seed = 0; seeds.size() < kLayouts; ++seed) {
    if (Shift(1, seed).game->state().layout == seeds.size()) seeds.push_back(seed);
  }
  return seeds;
}

}  // namespace playprobe::kitchen
