// Plays a built-in game in its own words, so that a test reads as an example.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/builtin/answer_key.h"

namespace playprobe {

inline std::vector<std::string> split(std::string_view list, std::string_view separator = ", ") {
  std::vector<std::string> parts;
  while (!list.empty()) {
    const std::size_t end = std::min(list.find(separator), list.size());
    parts.emplace_back(list.substr(0, end));
    list.remove_prefix(std::min(end + separator.size(), list.size()));
  }
  return parts;
}

inline std::set<std::string> reachable_in(int version, std::span<const ReachableFunctions> lists) {
  std::set<std::string> names;
  for (const auto& [first, last, list] : lists) {
    if (version < first || version > last) continue;
    for (const std::string& name : split(list, " ")) names.insert(name);
  }
  return names;
}

template <class Spec>
struct Trial {
  explicit Trial(int version, Seed seed = 0, BugSet bugs = kNoBugs,
                 Controls controls = Controls::kCommands)
      : game(game_with<Spec>(version, bugs, controls, vocabulary)) {
    reset(seed);
  }

  void reset(Seed seed) {
    crash.reset();
    game->reset(seed, outcome);
  }

  // Plays actions separated by commas, each of which must be legal.
  Trial& play(std::string_view actions) {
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

  // Every function that has run in this trial.
  std::set<std::string> functions() const {
    std::set<std::string> names;
    for (const Function& function : vocabulary.code.functions()) names.insert(function.name);
    return names;
  }

  // Plays at random, through as many episodes as that takes.
  void wander(int steps, std::uint32_t choices = 1) {
    std::mt19937 random(choices);
    for (int i = 0; i < steps; ++i) over() ? reset(random()) : step(choose(random));
  }

  Showing showing() const {
    if (crash) return Showing::kCrash;
    return outcome.broken.empty() ? Showing::kChange : Showing::kInvariant;
  }

  // Two trials of one version number their facts alike.
  bool looks_like(const Trial& other) const {
    return !crash && !other.crash && outcome.facts == other.outcome.facts &&
           outcome.text == other.outcome.text && outcome.broken == other.outcome.broken;
  }

  Vocabulary vocabulary;
  std::unique_ptr<FlatGame<Spec>> game;
  Outcome outcome;
  std::optional<Fault> crash;
};

}  // namespace playprobe
