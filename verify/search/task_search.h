// Searches from one state, and from nowhere else, for ways to finish tasks.
#pragma once

#include <cstdint>

#include "playprobe/agents/planning/planning_agent.h"
#include "playprobe/verify/workers/masked_game.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

// Plays until the driver's limit, or until every task is finished. The planning agent may be null.
TaskSearch seek_tasks(const TaskSearchRequest& request, MaskedGame& game, Driver& driver,
                      PlanningAgent* planning_agent, std::uint64_t seed);

}  // namespace playprobe
