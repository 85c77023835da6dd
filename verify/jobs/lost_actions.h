// Recorded play outlives the actions that it was made with.
#pragma once

#include <optional>
#include <string>

#include "playprobe/verify/workers/job_options.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

// A notice, if the play that a job starts from has actions that the game does not.
std::optional<std::string> on_lost_actions(const JobOptions& options, const GameInfo& game);

}  // namespace playprobe
