// CA2, which plays toward a function, as an agent and as a trainer. They need LibTorch.
#pragma once

#include "playprobe/agents/core/trainer.h"

namespace playprobe::ca2 {

// Without a model its settings are checked, and it refuses to play.
std::unique_ptr<Agent> new_agent(std::uint64_t seed, const AgentSetup& setup);
std::unique_ptr<Trainer> new_trainer(const TrainingGame& training_game,
                                     const TrainingOptions& options);

inline void register_ca2() { register_agent("ca2", {new_agent, new_trainer}); }

}  // namespace playprobe::ca2
