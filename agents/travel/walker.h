// Walks the player to a spot by the map, and finds another way when one is shut.
#pragma once

#include <optional>

#include "playprobe/agents/archive/situation.h"
#include "playprobe/agents/travel/play_map.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

class Walker {
 public:
  // Both must be shown every step by someone else.
  Walker(PlayMap& map, const Situation& situation, std::uint64_t seed)
      : map_(map), situation_(situation), random_(seed) {}

  const PlayMap& map() const { return map_; }
  Spot here(const Driver& driver) const { return map_.geography().spot(driver.now().facts); }
  // Each says whether it got there.
  bool walk(const Spot& to, Driver& driver, std::uint32_t most_steps) {
    return go({.to = to}, driver, most_steps);
  }
  // To the nearest other spot that is new, or `wanted`.
  bool walk_on(Driver& driver, std::uint32_t most_steps,
               std::function<bool(const Spot&)> wanted = {}) {
    return go({.wanted = std::move(wanted)}, driver, most_steps);
  }

 private:
  bool go(PlayMap::Journey journey, Driver& driver, std::uint32_t most_steps);
  bool pass(const PlayMap::Leg& leg, Driver& driver);

  PlayMap& map_;
  const Situation& situation_;
  Random random_;
  std::uint32_t guesses_ = 0;  // At what opens a way.
};

}  // namespace playprobe
