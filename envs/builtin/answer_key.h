// The form of a built-in game's answer key: what each update touched, and what was planted in it.
// For tests and benchmarks that score an agent: no agent, planner or oracle may include one.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "playprobe/envs/builtin/flat_game.h"

namespace playprobe {

struct UpdatedElement {
  std::string_view name;
  int version;                   // The update whose notes speak of it.
  std::string_view log_pattern;  // A regular expression, found in the log of a step that uses it.
};

// Traced functions that play can reach, with or without the bugs, from one version to another.
// These are the denominators of coverage figures.
struct ReachableFunctions {
  int first_version;
  int last_version;
  std::string_view names;  // With spaces between.
};

// How a bug first shows. A change breaks no law: it takes another version to see it.
enum class Showing : std::uint8_t { kChange, kInvariant, kCrash };

// A bug stays in every version after its own, so that no update fixes one behind its notes' back.
template <class Bug>
struct PlantedBug {
  Bug bug;
  int version;
  std::string_view element;  // The updated element that it is in or beside.
  Showing symptom;
  std::string_view description;
  std::string_view commands;  // The last of these sets it off.
  std::string_view needs;     // What to gather first, in a game where that differs by seed.
};

// A version with just those of its bugs that are in `bugs`. After a step, even one that crashed,
// `fired()` says which of them struck.
template <class Spec>
std::unique_ptr<FlatGame<Spec>> game_with(int version, BugSet bugs, Controls controls,
                                          Vocabulary& vocabulary) {
  return std::make_unique<FlatGame<Spec>>(Spec::rules(version, bugs), controls, vocabulary);
}

}  // namespace playprobe
