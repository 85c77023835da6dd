// Cuts a long episode down to the steps that its last one needed, going by the mined rules.
#pragma once

#include "playprobe/kg/rules/mined_rules.h"

namespace playprobe {

// A guess, which has yet to be played. It costs no play, where shrinking costs a great deal.
Script slice(const Episode& episode, const MinedRules& mined);

}  // namespace playprobe
