// What comes of judging a suspect, and how long that may take.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "playprobe/verify/triage/finding.h"

namespace playprobe {

struct Judgement {
  std::optional<Finding> finding;
  // Of those that did not replay, a script on which to test whether the game repeats at all.
  std::optional<Suspect> doubtful;
};

// Given the steps played for one piece of work so far, the share of its budget that is gone. Under
// a budget of seconds, it asks the clock instead.
using Allowance = std::function<double(std::uint64_t steps)>;

}  // namespace playprobe
