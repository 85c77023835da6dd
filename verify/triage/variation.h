// Finds out whether what had to be masked varies only since the update, and by which edit.
#pragma once

#include "playprobe/verify/determinism.h"
#include "playprobe/verify/triage/attribution.h"

namespace playprobe {

struct NewVariations {
  std::vector<Finding> findings;
  std::uint64_t unjudged = 0;
};

NewVariations judge_variations(const Inquiry& inquiry, const std::map<std::string, Mask>& masks);

}  // namespace playprobe
