// Measures what a finding's edits do to amounts, limits, counts of steps and rates.
//
// One step seldom shows a whole quantity: a limit cuts an amount short, a timer's start is hidden,
// and a rate also counts tries that could not have worked. So where an edit changes a number, play
// is asked whether it behaves just as those two numbers would have it.
#pragma once

#include <vector>

#include "playprobe/verify/notes/knowledge.h"
#include "playprobe/verify/triage/hybrids.h"

namespace playprobe {

// Counts of steps take more play, and are left out if `hybrids` is null.
std::vector<Measurement> measure(const Finding& finding, const Update& update,
                                 const Knowledge& knowledge, Hybrids* hybrids);

}  // namespace playprobe
