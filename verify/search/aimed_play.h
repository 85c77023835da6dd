// The agents that play toward a job's aims: by rules, by the map, and by comparisons.
#pragma once

#include <map>
#include <vector>

#include "playprobe/agents/conditions/condition_agent.h"
#include "playprobe/agents/planning/retracer.h"
#include "playprobe/agents/travel/travel_agent.h"
#include "playprobe/verify/workers/masked_game.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

class AimedPlay {
 public:
  // What the search learns from every step, before these agents are shown it.
  struct Knowledge {
    const Naming& naming;
    Experience& experience;
    const Situation& situation;
    PlayMap& map;
  };

  AimedPlay(const Aims& aims, Agent& base, const Knowledge& knowledge, std::uint64_t seed);

  std::vector<Agent*> agents();
  PlanningAgent& planning_agent() { return planning_agent_; }
  Retracer& retracer() { return retracer_; }
  void set_slow_resets(bool slow) { condition_agent_.set_slow_resets(slow); }

  void observe(Driver& driver);
  // The present state is one that another worker found.
  void adopt(const Driver& driver) { travel_agent_.adopt(driver); }
  // Adds the ways to targets and the near misses that are new since the last call.
  void report(const MaskedGame& game, Round& round);

 private:
  const Aims& aims_;
  Walker walker_;
  TravelAgent travel_agent_;
  PlanningAgent planning_agent_;
  Guards guards_;
  Approaches approaches_;
  ConditionAgent condition_agent_;
  Retracer retracer_;
  std::vector<Route> landmarks_;
  std::map<const Approach*, Hash> reported_;
};

}  // namespace playprobe
