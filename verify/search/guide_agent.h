// A trained model as a partner of the search.
#pragma once

#include "playprobe/agents/core/agent.h"

namespace playprobe {

// It bows out once it lets a turn pass without a step, or turns out not to fit the game.
std::unique_ptr<Agent> make_guide(const Guide& guide, std::uint64_t seed);

}  // namespace playprobe
