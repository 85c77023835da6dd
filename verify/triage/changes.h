// Turns an effect of some edits into a finding: shrinks it against those edits alone, looks for a
// scenario that the real old version passes, and confirms that.
#pragma once

#include <span>

#include "playprobe/verify/triage/effects.h"
#include "playprobe/verify/triage/hybrids.h"
#include "playprobe/verify/triage/judgement.h"

namespace playprobe {

// The simplest script to any difference that the cause makes, other than a new fault.
Cause shrink_cause(Hybrids& hybrids, Cause cause, const Allowance& allowance);

// `spares` are other scripts that may show it, should the old version not get there by its own.
Judgement judge_change(Hybrids& hybrids, const Cause& cause, const DistinctEffect& effect,
                       std::span<const Script> spares, const Allowance& allowance);

// Actions that only one side lists, as one finding, or with `apart` as one each if they are few.
std::vector<Finding> judge_actions(Hybrids& hybrids, const Cause& cause, bool apart);

}  // namespace playprobe
