// Finds states from which the old version can finish a task and the new one cannot.
#pragma once

#include <cstdint>
#include <vector>

#include "playprobe/verify/notes/declaring.h"
#include "playprobe/verify/notes/prover.h"

namespace playprobe {

// Looks where the versions were found to part, and at the start. Each search of the old version may
// take `effort` steps. Under a budget of time, all of them together take about `seconds`.
std::vector<Finding> find_softlocks(const std::vector<Finding>& known, WorkerPool& pool,
                                    Prover& prover, std::uint64_t effort, double seconds);

}  // namespace playprobe
