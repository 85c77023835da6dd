// The states that search may return to. Several lists can hold one; the last to let go releases it.
#pragma once

#include <cstdint>
#include <limits>
#include <unordered_map>
#include <vector>

#include "playprobe/agents/archive/situation.h"
#include "playprobe/envs/core/driver.h"

namespace playprobe {

using StateId = std::uint32_t;
inline constexpr StateId kNoState = std::numeric_limits<StateId>::max();

struct KeptState {
  float worth = 0;
  std::uint32_t length = 0;
  std::uint32_t picks = 0;
  std::uint32_t actions = 0;  // How many are legal here.
  std::uint32_t tried = 0;    // How many of those have been played from here.
  std::uint32_t holders = 0;
  bool quiet = false;  // The step to it changed no fact.
  Place place{};
  Route route;
  std::vector<Fact> assets;  // The facts that make up its worth and its place.

  bool swept() const { return tried >= actions; }
  // For a state whose route can no longer be played: it is seldom picked and easily replaced.
  void give_up() {
    tried = actions;
    length = std::numeric_limits<std::uint16_t>::max();
    worth = 0;
    assets.clear();
  }
};

class KeptStates {
 public:
  // Holds the driver's present state once more.
  StateId hold(Driver& driver, const Situation& situation);
  void let_go(StateId id, Driver& driver);
  bool holds(const Route& route) const { return ids_.contains(route.key); }

  // Works out every worth again if roles have changed, but not so often that it costs much.
  void revalue(const FactProfiles& profiles);

  // A reference is good until the next `hold`.
  KeptState& operator[](StateId id) { return states_[id]; }
  const KeptState& operator[](StateId id) const { return states_[id]; }
  float best_worth() const { return best_worth_; }
  double mean_length() const;

 private:
  std::vector<KeptState> states_;
  std::vector<StateId> free_;
  std::unordered_map<Hash, StateId> ids_;
  StateId latest_ = kNoState;
  float best_worth_ = 0;
  std::uint64_t total_length_ = 0;
  std::uint64_t revision_ = 0;
  std::uint64_t next_revaluation_ = 0;
};

}  // namespace playprobe
