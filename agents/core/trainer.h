// The interface of every agent that is trained beforehand, and what it is trained on.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/agents/core/agent.h"
#include "playprobe/envs/batch/batch.h"

namespace playprobe {

// One version of a game, as a trainer gets it.
struct TrainingGame {
  GameFactory make_game;  // Its games share nothing, so each may have a thread of its own.
  // The game's own batch, if it has one. It shows what the games show under Sense::kState.
  std::function<std::unique_ptr<Batch>(const BatchOptions&)> make_batch;
  // Its games run in this process and may share a vocabulary, and a step costs little.
  bool cheap_steps = false;
};

struct TrainingOptions {
  AgentSetup setup;  // Its `model` is the checkpoint to write, and to go on from if it exists.
  std::uint64_t seed = 0;
  double seconds = 60;
  // If set, it replaces `seconds`, and what is learned does not depend on the clock.
  std::optional<std::uint64_t> steps;
  Device device = Device::kCpu;
  std::uint32_t threads = 1;
  std::uint32_t max_episode_steps = 2000;
  // For an agent that learns from stored play.
  std::vector<std::string> data;  // Files of episodes, and folders of demonstrations.
  std::string version;            // Stands for the game's code, to tell when that has changed.
  bool snapshots = false;         // The game's have been shown to replay exactly.

  void serialize(auto& archive) {
    archive(setup, seed, seconds, steps, device, threads, max_episode_steps, data, version,
            snapshots);
  }
};

using Metrics = std::map<std::string, double>;

struct TrainingProgress {
  enum class Ending : std::uint8_t { kNotYet, kBudget, kNoProgress, kStopped };

  std::uint64_t steps = 0;  // Since the model was new.
  std::uint64_t new_steps = 0;
  double seconds = 0;
  double spent = 0;  // The share of the budget.
  Metrics metrics;   // Those measured since the last report.
  Ending ending = Ending::kNotYet;
  Metrics result;  // Once it has ended of itself: how the model does on seeds it has never met.
  std::vector<std::string> notices;

  void serialize(auto& archive) {
    archive(steps, new_steps, seconds, spent, metrics, ending, result, notices);
  }
};

class Trainer {
 public:
  Trainer() = default;
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  virtual ~Trainer() = default;

  // Trains for a moment. Call it until it reports an ending, by which time the model is saved.
  virtual TrainingProgress advance() = 0;
  // Saves the model now, as the last call.
  virtual TrainingProgress stop() = 0;
};

// Throws an Error if there is no such agent, or it is not one that is trained.
std::unique_ptr<Trainer> make_trainer(std::string_view agent, const TrainingGame& training_game,
                                      const TrainingOptions& options);

}  // namespace playprobe
