// Tells what an action does from what happens meanwhile: a clock's ticking, a monster's bite, the
// digging on the way. Those are the effects that many actions have, each only now and then.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "playprobe/kg/rules/experience.h"

namespace playprobe {

class Background {
 public:
  explicit Background(const Experience& experience) {
    std::size_t acting = 0;
    for (const auto& [action, record] : experience.actions()) {
      acting += record.effects.empty() ? 0 : 1;
      steps_ += record.tries;
      for (const EffectRecord& kept : record.effects) {
        Spread& spread = spreads_[kept.effect.key()];
        if (rate_of(kept, record) >= kOften) continue;
        ++spread.actions;
        spread.count += kept.count;
        spread.tries += record.tries;
      }
    }
    many_ = std::max(kFewestActions, acting / 10);
  }

  bool has(const Effect& effect) const { return spreads_.at(effect.key()).actions >= many_; }
  // Whether so much of it goes on that no one step is likely to be its cause.
  bool is_restless(const Effect& effect) const {
    return has(effect) && spreads_.at(effect.key()).count * 200 >= steps_;
  }
  // Whether the action has the effect often enough to count as a way to it.
  bool stands_out(const EffectRecord& kept, const ActionRecord& record) const {
    const double rate = rate_of(kept, record);
    if (!has(kept.effect) || rate >= kOften) return true;
    const Spread& all = spreads_.at(kept.effect.key());
    const double elsewhere =
        static_cast<double>(all.count - kept.count) / static_cast<double>(all.tries - record.tries);
    return kept.count >= kFewestSightings && rate >= kTimesMoreOften * elsewhere;
  }

 private:
  static constexpr std::size_t kFewestActions = 4;
  static constexpr std::uint64_t kFewestSightings = 5;
  static constexpr double kTimesMoreOften = 10;
  static constexpr double kOften = 0.3;

  struct Spread {
    std::size_t actions = 0;  // That have it now and then, and their steps with it and in all.
    std::uint64_t count = 0;
    std::uint64_t tries = 0;
  };

  // The few steps added keep one lucky try from standing out.
  static double rate_of(const EffectRecord& kept, const ActionRecord& record) {
    return static_cast<double>(kept.count) / static_cast<double>(record.tries + 5);
  }

  std::unordered_map<Hash, Spread> spreads_;
  std::uint64_t steps_ = 0;
  std::size_t many_ = 0;
};

}  // namespace playprobe
