// A round of work that raises or lowers one fact, put together from steps that play has seen: buy
// where it was cheap, make what that makes, and sell where it was dear.
#pragma once

#include <vector>

#include "playprobe/kg/rules/experience.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

// Drawn at random, with good terms the likeliest. Each step supplies a later one, and the last
// moves the fact. Whether the round pays has to be tried.
std::vector<SharedSample> draw_supply_chain(const Experience& experience, FactId fact, bool up,
                                            Random& random);

}  // namespace playprobe
