// Searches from one state, and from nowhere else, for ways to finish tasks.
#pragma once

#include "playprobe/agents/archive/fact_profiles.h"
#include "playprobe/agents/planning/planning_agent.h"
#include "playprobe/verify/workers/masked_game.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

// Plays until the driver's limit, until every task is finished, or until it is proved that the rest
// cannot be. The planning agent may be null.
TaskSearch seek_tasks(const TaskSearchRequest& request, MaskedGame& game, Driver& driver,
                      const FactProfiles& profiles, PlanningAgent* planning_agent,
                      std::uint64_t seed);

}  // namespace playprobe
