// Mines rules from play: what each action needs, what it does, by how much and how often.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "playprobe/kg/experience.h"

namespace playprobe {

// What the ids of an Experience stand for.
struct Naming {
  const Vocabulary& vocabulary;
  const std::vector<std::string>& facts;
  std::function<const std::string&(ActionId)> action;
};

// Brings the operators of those actions up to date that have enough news to be worth it.
void remine(Experience& experience, const Naming& naming);

// Mines every action afresh.
Lore lore_of(Experience& experience, const Naming& naming);
// The same from stored episodes of one version.
Lore lore_of(std::span<const Episode> episodes);

}  // namespace playprobe
