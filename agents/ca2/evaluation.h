// The final test: every function from a reset, on unseen seeds, by the policy alone.
#pragma once

#include <vector>

#include "playprobe/agents/ca2/batch_player.h"

namespace playprobe::ca2 {

// The attempts on the evaluation's n-th seed: one for each function, and some of random play.
std::vector<Attempt> set_paper(const Model& model, std::uint32_t number);

// docs/how-to/ca2.md says what the marks are.
Metrics mark(const std::vector<std::vector<Attempt>>& papers);

}  // namespace playprobe::ca2
