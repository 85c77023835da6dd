// Learns which steps kill or hang a game's process, because repeating one of those is expensive.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "playprobe/envs/game.h"

namespace playprobe {

// An action is risky wherever the facts hold that held every time it caused one fatal fault. Each
// further death drops a fact, so the condition soon widens to the real one.
class Hazards {
 public:
  void learn(ActionId action, const std::string& signature, const Facts& before) {
    const auto facts = before.all();
    const auto [entry, added] =
        conditions_[action].try_emplace(signature, facts.begin(), facts.end());
    std::erase_if(entry->second, [&](const Fact& fact) { return before[fact.id] != fact.value; });
  }

  bool risky(ActionId action, const Facts& now) const {
    if (conditions_.empty()) return false;
    const auto found = conditions_.find(action);
    if (found == conditions_.end()) return false;
    return std::any_of(found->second.begin(), found->second.end(), [&](const auto& entry) {
      return std::all_of(entry.second.begin(), entry.second.end(),
                         [&](const Fact& fact) { return now[fact.id] == fact.value; });
    });
  }

 private:
  std::unordered_map<ActionId, std::map<std::string, std::vector<Fact>>> conditions_;
};

}  // namespace playprobe
