// Where two plays of one script differ.
#pragma once

#include <functional>
#include <optional>

#include "playprobe/verify/workers/worker.h"

namespace playprobe {

struct StepDifference {
  std::size_t step = 0;  // In the new version's play. 0 is the reset.
  Symptom symptom;
};

// `is` is the new version's play, and `was` a hybrid's of the same script, which may stop short.
std::optional<StepDifference> first_difference(const Played& was, const Played& is);

// The first that is `wanted`, going on past others for as long as the states are the same. `was`
// may have been taken up from a snapshot of `is` after `offset` steps.
std::optional<StepDifference> find_difference(const Played& was, const Played& is,
                                              const std::function<bool(const Symptom&)>& wanted,
                                              std::optional<std::size_t> offset = {});

// `is`, but with the last step of `last` in place of its own.
Episode with_last_step(Episode is, const Episode& last);

}  // namespace playprobe
