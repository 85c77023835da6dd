// Finds out whether what had to be masked varies in only one version, and by which edit.
#pragma once

#include "playprobe/verify/triage/attribution.h"
#include "playprobe/verify/workers/determinism.h"

namespace playprobe {

struct NewVariations {
  std::vector<Finding> findings;
  std::vector<std::string> steadied;  // Masks of what varies in the old version alone.
  std::uint64_t unjudged = 0;
};

NewVariations judge_variations(const TriageContext& context,
                               const std::map<std::string, Mask>& masks);

}  // namespace playprobe
