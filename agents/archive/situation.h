// The present state and the step to it, summed up in the few numbers that search decides on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "playprobe/agents/archive/fact_profiles.h"
#include "playprobe/agents/archive/tables.h"
#include "playprobe/envs/core/driver.h"

namespace playprobe {

class Situation {
 public:
  // Catches up with the driver. A second call for the same step does nothing, so that playing and
  // observing can each ask without knowing whether the other has.
  void update(const Driver& driver);

  void prize(std::span<const FactId> facts) { profiles_.prize(facts); }

  const FactProfiles& profiles() const { return profiles_; }
  // Stands for one fact having about this value.
  Hash feature(FactId id, Value value) const { return mix(id, grade(value, profiles_[id].role)); }

  // How far the player has got: milestones, then stocks.
  float worth() const { return static_cast<float>(worth_); }
  // Stands for all facts but the clocks.
  Hash state() const { return state_; }
  // Stands for what usually decides whether an action works: the modes, and what there is any of.
  Hash context() const { return context_; }

  // The rest is about the last step, and is empty after an arrival.
  float gain() const { return gain_; }
  // Whether any fact but a clock changed.
  bool changed() const { return changed_; }
  // One key per change that this action brings about far more often than other actions do.
  std::span<const Hash> effects() const { return effects_; }
  // Whether one of those changes has seldom been seen.
  bool surprising() const { return surprising_; }
  // Stands for the code that ran, in any order.
  Hash path() const { return path_; }

 private:
  void count(FactId id, Value value, int sign);
  void judge_step(const Driver& driver);

  FactProfiles profiles_;
  Tally effect_counts_{16};
  std::vector<std::uint32_t> action_counts_;

  Hash route_key_ = 0;
  std::uint64_t driver_steps_ = 0;
  bool stepped_ = false;
  std::uint64_t revision_ = 0;  // Of the profiles that the sums were made with.

  double worth_ = 0;
  Hash state_ = 0;
  Hash context_ = 0;
  float gain_ = 0;
  bool changed_ = false;
  bool surprising_ = false;
  Hash path_ = 0;
  std::vector<Hash> effects_;
};

}  // namespace playprobe
