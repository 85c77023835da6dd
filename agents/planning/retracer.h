// Looks for a much shorter way to what a long route did on its last step, by the rules and the map.
#pragma once

#include <deque>

#include "playprobe/agents/planning/planning_agent.h"
#include "playprobe/agents/travel/walker.h"

namespace playprobe {

// It only plays its guesses. Whoever watches play keeps the shortest way to each thing.
class Retracer {
 public:
  Retracer(PlanningAgent& planning_agent, Walker& walker, const Situation& situation)
      : planning_agent_(planning_agent), walker_(walker), situation_(situation) {}

  void add(const Route& route);
  // Retraces routes until none waits, or it has had its share of all steps.
  void play(Driver& driver);

 private:
  // A step that is no move, and the move before it, which may have turned the player.
  struct Deed {
    Spot from{};
    std::vector<ActionId> actions;
  };

  void retrace(const Route& route, Driver& driver);
  void redo(const Route& route, std::span<const Deed> deeds, Driver& driver);

  PlanningAgent& planning_agent_;
  Walker& walker_;
  const Situation& situation_;
  std::deque<Route> waiting_;
  std::uint64_t steps_ = 0;
};

}  // namespace playprobe
