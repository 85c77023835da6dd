// The baseline: whole episodes of uniformly random legal actions, each on a new seed.
#pragma once

#include <random>

#include "playprobe/agents/agent.h"

namespace playprobe {

class RandomAgent final : public Agent {
 public:
  explicit RandomAgent(std::uint64_t seed) : random_(seed) {}
  void play(Driver& driver) override;

 private:
  std::mt19937_64 random_;
};

}  // namespace playprobe
