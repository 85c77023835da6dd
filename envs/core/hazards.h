// Learns which steps kill or hang a game's process, because repeating one of those is expensive.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "playprobe/envs/core/game.h"

namespace playprobe {

// An action is suspect wherever the facts hold that held every time it caused one fatal fault. The
// cause may not be in the facts at all, so it is never banned there: it is let through less often
// with each death, and more often with each time it is survived.
class Hazards {
 public:
  void died(ActionId action, const Fault& fault, const Facts& before) {
    const auto facts = before.all();
    const Hazard first{{facts.begin(), facts.end()}, fault.kind == FaultKind::kHang};
    Hazard& hazard = hazards_[action].try_emplace(fault.signature, first).first->second;
    std::erase_if(hazard.condition,
                  [&](const Fact& fact) { return before[fact.id] != fact.value; });
    ++hazard.deaths;
  }

  void survived(ActionId action, const Facts& before) {
    const auto found = hazards_.find(action);
    if (found == hazards_.end()) return;
    for (auto& [signature, hazard] : found->second)
      hazard.survivals += hazard.holds(before) ? 1 : 0;
  }

  // `lot` decides, so that the same place gets the same answer until more is learned.
  bool risky(ActionId action, const Facts& now, Hash lot) const {
    const auto found = hazards_.find(action);
    if (found == hazards_.end()) return false;
    return std::any_of(found->second.begin(), found->second.end(), [&](const auto& entry) {
      const Hazard& hazard = entry.second;
      const std::uint64_t deaths = hazard.deaths;
      const std::uint64_t against = hazard.hangs ? 4 * deaths * deaths * deaths : deaths;
      return mix(lot, action) % (against + hazard.survivals + 1) < against && hazard.holds(now);
    });
  }

 private:
  struct Hazard {
    std::vector<Fact> condition;
    bool hangs = false;  // Which costs far more than a crash.
    std::uint64_t deaths = 0;
    std::uint64_t survivals = 0;

    bool holds(const Facts& facts) const {
      return std::all_of(condition.begin(), condition.end(),
                         [&](const Fact& fact) { return facts[fact.id] == fact.value; });
    }
  };

  std::unordered_map<ActionId, std::map<std::string, Hazard>> hazards_;
};

}  // namespace playprobe
