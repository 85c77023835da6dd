// PPO as an agent and as a trainer. They are in the learning library, which needs LibTorch.
#pragma once

#include "playprobe/agents/core/trainer.h"

namespace playprobe::ppo {

// With a model it plays by that. Without one it starts from nothing, and learns as it plays
// the listed actions.
std::unique_ptr<Agent> new_agent(std::uint64_t seed, const AgentSetup& setup);
std::unique_ptr<Trainer> new_trainer(const TrainingGame& training_game,
                                     const TrainingOptions& options);

inline void register_ppo() { register_agent("ppo", {new_agent, new_trainer}); }

}  // namespace playprobe::ppo
