// The spots that play has been to, the ways between them, and paths over those.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "playprobe/agents/travel/geography.h"

namespace playprobe {

class PlayMap {
 public:
  struct Leg {
    ActionId action = 0;
    Spot to{};
  };
  struct Journey {
    Seed seed = 0;
    Spot from{};
    std::function<bool(const Spot&)>
        wanted;                       // With no `to`, such a spot will do as well as a new one.
    std::optional<Spot> to;           // Otherwise the nearest spot that nobody has been to.
    float worth = 0;                  // Of the traveller's state. A richer one may get past more.
    std::unordered_set<Hash> barred;  // The ways that failed on this journey.
  };

  static Hash way_key(const Spot& from, ActionId action) { return mix(SpotHash()(from), action); }

  void observe(const Driver& driver);
  const Geography& geography() const { return geography_; }
  // Rises whenever spots come to mean something else.
  std::uint64_t revision() const { return revision_; }
  std::uint64_t spots_found() const { return spots_found_; }
  bool has_been(Seed seed, const Spot& spot) const {
    const auto world = worlds_.find(world_of(seed));
    return world != worlds_.end() && world->second.exits.contains(spot);
  }

  // On a grid, what is unknown is taken to be open. If the search gives out, the path leads as near
  // as it got. Empty if there is none.
  std::vector<Leg> path(const Journey& journey) const;
  // Says that a way stayed shut, whatever was tried.
  void note_stuck(Seed seed, const Spot& from, ActionId action, float worth);
  // The action that most often let a refused move through, such as digging, if any is worth it.
  std::optional<ActionId> opener() const;

 private:
  struct Exit {
    ActionId action = 0;
    Spot to{};
    std::uint32_t passed = 0;
    std::uint32_t refused = 0;
    std::uint32_t deaths = 0;
    std::uint32_t stuck = 0;
    float worth_when_stuck = 0;
  };
  struct World {
    std::unordered_map<Spot, std::vector<Exit>, SpotHash> exits;
    std::unordered_set<Spot, SpotHash> walls;  // A move into them was refused.
  };
  struct Opening {
    std::uint32_t tried = 0;
    std::uint32_t opened = 0;
  };
  // A refused move, and what has been played since on the same spot.
  struct Refusal {
    ActionId move = 0;
    std::optional<ActionId> then;
  };

  // Rooms are taken to be alike on every seed, and a way that is not gets corrected.
  Seed world_of(Seed seed) const { return geography_.is_grid() ? seed : 0; }
  World& enter(Seed seed);
  void note_way(World& world, const Spot& from, const Spot& to, const Driver& driver);
  void note_opening(ActionId action, bool moved);
  float cost_of(const Exit& exit, float worth, bool can_open) const;
  void each_way(const World& world, const Spot& from, float worth, bool can_open,
                const auto& visit) const;

  Geography geography_;
  std::map<Seed, World> worlds_;
  std::deque<Seed> recent_;  // The world that was entered last is at the back.
  std::map<ActionId, Opening> openings_;
  std::optional<Refusal> refusal_;
  std::uint64_t revision_ = 0;
  std::uint64_t spots_found_ = 0;
};

}  // namespace playprobe
