// PPO's stored model: the best policy so far, for playing, and the latest state, for resuming.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "playprobe/agents/ppo/learner.h"

namespace playprobe::ppo {

// The mean return, then the mean of tasks done, then how many different things it has seen. The
// later ones tell progress in a game that pays nothing.
using Score = std::array<double, 3>;

struct Checkpoint {
  std::string game;
  std::vector<std::string> actions;
  AgentSettings settings;  // Those that were given.
  std::uint64_t steps = 0;
  LearnerState latest;
  std::optional<Policy> best;
  Score best_score{};
  Labels labels;

  const Policy& policy() const { return best ? *best : latest.policy; }
  void serialize(auto& archive) {
    archive(game, actions, settings, steps, latest, best, best_score, labels);
  }
};

void save_checkpoint(const Checkpoint& checkpoint, const std::filesystem::path& path);
Checkpoint read_checkpoint(const std::filesystem::path& path);
// Refuses one that is damaged or for another game. The setup's settings replace the stored ones,
// unless that would change what the model sees or how large it is.
Checkpoint load_checkpoint(const AgentSetup& setup);
// Refuses one whose actions or observations are not those that the game has now.
void check_fit(const Checkpoint& checkpoint, const std::vector<std::string>& actions,
               const BatchShape& game, const Observation& first);

}  // namespace playprobe::ppo
