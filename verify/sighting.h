// Looks for a group's symptom in the episodes that one script gave on each version.
#pragma once

#include <optional>
#include <vector>

#include "playprobe/verify/comparison.h"
#include "playprobe/verify/grouping.h"

namespace playprobe {

struct Sighting {
  Script script;    // Up to and including the step that shows it.
  Symptom symptom;  // Its `apart` and `in_both` are now known for certain.
};

// The version that can play the whole script: the one with the fault, or that allows the action.
Side leader(const Symptom& symptom);

class Spotter {
 public:
  // With the facts that each version has shown anywhere.
  explicit Spotter(const Both<Coverage>& coverage);

  // The other side's episode is absent if there is only one version, and may stop short.
  std::optional<Sighting> spot(const Group& group, Side lead, const Episode& led,
                               const Episode* followed);

 private:
  Comparison comparison_;
};

// The first step with a fault of this signature.
std::optional<std::size_t> step_of_fault(const Episode& episode, const std::string& signature);

}  // namespace playprobe
