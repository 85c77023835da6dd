// Plays a block of matches in a worker, and counts what happens in them.
#pragma once

#include "playprobe/envs/core/journal.h"
#include "playprobe/verify/workers/masked_game.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

Block play_matches(MaskedGame& game, Vocabulary& vocabulary, const WorkerOptions& options,
                   Journal* journal, const BlockRequest& request);

}  // namespace playprobe
