// Searches from one state, and from nowhere else, for ways to finish tasks.
#pragma once

#include <cstdint>

#include "playprobe/verify/aimer.h"
#include "playprobe/verify/worker.h"

namespace playprobe {

// Plays until the driver's limit, or until every task is finished. The aimer may be null.
Quest seek_tasks(const QuestRequest& request, Lens& game, Driver& driver, Aimer* aimer,
                 std::uint64_t seed);

}  // namespace playprobe
