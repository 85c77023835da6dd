// A new version that cannot be created, while the old one can, crashes at the start.
#pragma once

#include "playprobe/verify/triage/attribution.h"

namespace playprobe {

// With the fewest edits whose undoing lets the game start.
Finding judge_failed_creation(const TriageContext& context, const CreationError& error);

}  // namespace playprobe
