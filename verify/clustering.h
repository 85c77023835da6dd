// The rules by which differences in facts or text are taken to have one cause.
#pragma once

#include <vector>

#include "playprobe/verify/grouping.h"

namespace playprobe {

// `suspects` are kFacts or kText, and past the reset.
std::vector<Group> cluster(std::vector<Suspect> suspects);

// Whether `symptom` looks like another face of `cause`: the same facts off by the same amount, or
// the same action working on much the same facts.
bool related(const Symptom& symptom, const Group& cause);

// The families in which what one version does, the other does at other times, and the reverse.
std::set<std::string> two_way_families(const std::vector<Suspect>& suspects);

}  // namespace playprobe
