// Compares the rules mined from each version, for changes that no shared play got to.
#pragma once

#include <vector>

#include "playprobe/verify/declaring.h"
#include "playprobe/verify/prover.h"

namespace playprobe {

// The rules that differ, are undeclared, and are not among the `known` findings.
std::vector<Finding> changed_rules(const std::vector<Finding>& known,
                                   const Declarations& declarations, Prover& prover);

}  // namespace playprobe
