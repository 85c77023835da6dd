// Mines rules from play: what each action needs, what it does, by how much and how often.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "playprobe/kg/rules/experience.h"

namespace playprobe {

// What the ids of an Experience stand for.
struct Naming {
  const Vocabulary& vocabulary;
  const std::vector<std::string>& facts;
  std::function<const std::string&(ActionId)> action;
  std::function<std::optional<ActionId>(const std::string&)> find_action;
};

// Brings the operators of those actions up to date that have enough news to be worth it.
void remine(Experience& experience, const Naming& naming);

// Mines every action afresh.
MinedRules mine_rules(Experience& experience, const Naming& naming);
// The same from stored episodes of one version.
MinedRules mine_rules(std::span<const Episode> episodes);

}  // namespace playprobe
