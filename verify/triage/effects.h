// Picks, from the many steps on which an edit shows, one for each distinct thing that it does.
#pragma once

#include <set>
#include <vector>

#include "playprobe/verify/oracles/symptom.h"

namespace playprobe {

struct DistinctEffect {
  Symptom symptom;
  std::vector<Script> scripts;    // Each has shown it, the simplest first.
  std::set<std::string> actions;  // Those after which it shows.
  bool any_action = false;
  bool any_size = true;
  bool in_one_step = false;  // It counts only where one step from the same state shows it.

  // Whether a step shows this effect, and perhaps more.
  bool shown_by(const Symptom& seen) const;
  Hash id() const;
};

// The effects in `suspects` that are not `known`, and that show without any of the others. With
// `by_size`, two different amounts are two effects.
std::vector<DistinctEffect> distinct_effects(const std::vector<Suspect>& suspects,
                                             const std::vector<DistinctEffect>& known,
                                             bool by_size);

}  // namespace playprobe
