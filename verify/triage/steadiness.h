// Trials count what random play does often, so they take a rare change for luck if its events are
// common elsewhere. A difference that comes on every seed, always the same way, is no luck.
#pragma once

#include <span>
#include <vector>

#include "playprobe/verify/triage/hybrids.h"
#include "playprobe/verify/triage/judgement.h"

namespace playprobe {

// The suspects that show a steady difference, each with only those of its gaps that are steady.
// They are tried in order, for as long as the allowance lasts.
std::vector<Suspect> steady_among(std::span<const Suspect> suspects, Hybrids& hybrids,
                                  const EditSet& undone, const Allowance& allowance);

}  // namespace playprobe
