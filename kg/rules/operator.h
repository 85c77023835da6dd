// Rules by ids, as they are mined and planned with while a game is played.
#pragma once

#include <algorithm>
#include <vector>

#include "playprobe/envs/core/game.h"
#include "playprobe/kg/rules/rule.h"

namespace playprobe {

struct Need {
  FactId fact = 0;
  Test test = Test::kAtLeast;
  Value value;
  bool doubtful = false;  // Play has seldom seen the action fail for want of just this.

  bool met(const Facts& facts) const { return passes(facts[fact], test, value); }
};

inline bool all_met(const std::vector<Need>& needs, const Facts& facts) {
  return std::all_of(needs.begin(), needs.end(), [&](const Need& need) { return need.met(facts); });
}

// What a step did to one fact, but for how much.
struct Effect {
  enum class Way : std::uint8_t { kUp, kDown, kTo };

  FactId fact = 0;
  Way way = Way::kUp;
  Value value;  // For kTo.

  static Effect of(const FactChange& change) {
    if (change.before.is_text() || change.after.is_text()) {
      return {change.id, Way::kTo, change.after};
    }
    return {change.id, change.after.number() > change.before.number() ? Way::kUp : Way::kDown, {}};
  }
  Hash key() const { return mix(fact * 4U + static_cast<unsigned>(way), value.bits); }
  bool operator==(const Effect&) const = default;
};

struct Operator {
  ActionId action = 0;
  Effect effect;
  double amount = 0;  // Without its sign.
  std::vector<Need> needs;
  float chance = 1;
};

}  // namespace playprobe
