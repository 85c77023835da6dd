// Makes a script as short as it can be while it still shows the same thing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/envs/core/script.h"
#include "playprobe/runtime/hash.h"

namespace playprobe {

// A script that shows it, cut to the steps that were needed.
struct Witness {
  Script script;
  // Stands for the state after each step, the reset included. Equal states mark a detour.
  std::vector<Hash> states;
};

// A Witness's states, for an episode's first so many steps.
std::vector<Hash> states_of(const Episode& episode, std::size_t steps);

struct ShrinkOptions {
  // Plays a candidate. It may drop steps, such as those the game does not allow.
  std::function<std::optional<Witness>(const Script&)> test;
  // Asked before each test.
  std::function<bool()> out_of_budget;
  // Actions to try in place of several, besides the script's own.
  std::vector<std::string> shortcuts;
};

// Never tests a script twice, and only ever moves to one that is `simpler`.
Script shrink(Witness witness, const ShrinkOptions& options);

}  // namespace playprobe
