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

// A part of a job's budget. It is of steps if the budget is, and then no clock counts.
struct Portion {
  double seconds = 0;
  std::uint64_t steps = 0;

  // The share of it that is gone.
  double spent(double seconds_gone, std::uint64_t steps_gone) const {
    return steps > 0 ? static_cast<double>(steps_gone) / static_cast<double>(steps)
                     : seconds_gone / seconds;
  }
};

// Given the steps played for one piece of work so far, the share of its budget that is gone. Under
// a budget of seconds, it asks the clock instead.
using Allowance = std::function<double(std::uint64_t steps)>;

}  // namespace playprobe
