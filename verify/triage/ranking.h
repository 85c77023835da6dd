// Guesses which edits made a step differ. A guess only decides which hybrid is tried first.
#pragma once

#include <span>
#include <vector>

#include "playprobe/verify/triage/difference.h"
#include "playprobe/verify/triage/update.h"

namespace playprobe {

// `episode` is the new version's, with traces. `agreed` has, for each edit, how many stretches of
// play have run it without a difference. `likely` are edits that count as having run in that step.
// The likeliest comes first.
std::vector<std::uint32_t> rank_edits(const Update& update, const EditSet& candidates,
                                      const Episode& episode, const StepDifference& difference,
                                      std::span<const std::uint64_t> agreed,
                                      const EditSet& likely = {});

}  // namespace playprobe
