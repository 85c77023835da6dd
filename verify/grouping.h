// Sorts suspects by their likely cause, so that one change to a game becomes one finding.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "playprobe/verify/rounds.h"

namespace playprobe {

// The same difference after this many actions is not about the action.
inline constexpr std::size_t kManyActions = 3;

struct Group {
  // Any of these shows the cause. The one to try first leads.
  std::vector<Suspect> suspects;
  // All that show it, those of suspects folded into it included.
  std::set<std::string> actions;
  // The versions differ in many ways that go both ways: something unseen has shifted their chance.
  bool drift = false;
  // The same for the same cause from run to run, as far as the cause can be told.
  Hash id = 0;

  const Symptom& symptom() const { return suspects.front().symptom; }
};

// Faults come first, and changes seen only after other changes last.
std::vector<Group> group_suspects(const Evidence& evidence);

}  // namespace playprobe
