// PPO's settings, and their defaults for each kind of game. docs/how-to/training.md explains each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/agents/core/settings_reader.h"
#include "playprobe/envs/core/observation.h"

namespace playprobe::ppo {

struct Options {
  std::string observe = "state";
  std::vector<std::string> curiosity = {"count"};
  float curiosity_weight = 2;
  float curiosity_fade =
      1;  // The weight goes with this power of the share of training that is left.
  std::vector<std::uint32_t> hidden = {128, 128};
  std::vector<std::uint32_t> channels = {32};
  std::uint32_t patch = 8;
  float slot_deviation = 0.3F;  // Large enough that one input among a hundred tells from the start.
  std::uint32_t memory = 32;
  std::uint32_t window = 16;
  std::string actions = "parts";
  std::string network;  // The file of a user's own.

  std::uint32_t instances = 16;
  std::uint32_t share = 1;     // Instances may share a process.
  std::uint32_t rollout = 64;  // Steps of each instance between updates.
  std::uint32_t minibatch = 256;
  std::uint32_t epochs = 4;
  float learning_rate = 1e-3F;
  float discount = 0.99F;
  bool fit_discount = true;  // Lowers it for the rewards of short episodes, unless it was given.
  float gae_lambda = 0.95F;
  float clip = 0.2F;
  float entropy = 0.05F;
  float stray = 0.3F;
  float value_weight = 0.5F;
  float max_gradient_norm = 0.5F;
  float weight_decay = 0;

  std::uint32_t evaluations = 20;
  std::uint32_t patience = 0;
  std::uint32_t episodes = 32;  // Of the final test.

  Sense sense() const {
    return observe == "frames"  ? Sense::kFrames
           : observe == "facts" ? Sense::kFacts
                                : Sense::kState;
  }
  bool curious_by(const char* kind) const { return std::ranges::count(curiosity, kind) != 0; }
  // ICM guesses which of the listed actions was taken.
  bool by_parts() const { return actions == "parts" && !curious_by("icm"); }
};

enum class Pace : std::uint8_t {
  kAlone,   // One instance, as in a search.
  kCostly,  // A step costs more than learning from it, so each is used more often.
  kCheap,
  kGpu,
};

// `budget` is the steps that there are to train for, if that is known.
Options read_options(const AgentSettings& settings, Pace pace,
                     std::optional<std::uint64_t> budget = {});

}  // namespace playprobe::ppo
