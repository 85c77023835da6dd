// Finds out whether what had to be masked varies in only one version, and by which edit.
#pragma once

#include "playprobe/verify/determinism.h"
#include "playprobe/verify/triage/attribution.h"

namespace playprobe {

struct NewVariations {
  std::vector<Finding> findings;
  std::vector<std::string> steadied;  // Masks of what varies in the old version alone.
  std::uint64_t unjudged = 0;
};

NewVariations judge_variations(const Inquiry& inquiry, const std::map<std::string, Mask>& masks);

}  // namespace playprobe
