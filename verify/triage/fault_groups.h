// Sorts the faults that play has met by their cause, as far as one version can tell it.
#pragma once

#include <optional>
#include <vector>

#include "playprobe/verify/triage/finding.h"

namespace playprobe {

struct FaultGroup {
  Hash key = 0;
  std::vector<Suspect> suspects;  // Of either version. The one to try first leads.
  // The hybrid that is known to lack it, if the first difference that some edits make is this
  // fault.
  std::optional<EditSet> undone;
};

// Only those that the new version has.
std::vector<FaultGroup> group_faults(const std::vector<Suspect>& suspects);

// Leaves one finding of those that shrinking has shown to be one fault, and gives each its id.
void settle_faults(std::vector<Finding>& faults);

}  // namespace playprobe
