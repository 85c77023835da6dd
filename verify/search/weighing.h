// Follows the memory that a worker and its children hold, while the game is played at random.
#pragma once

#include "playprobe/envs/core/journal.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

Weights weigh(Game& game, Vocabulary& vocabulary, const WorkerOptions& options, Journal* journal,
              const WeighRequest& request);

}  // namespace playprobe
