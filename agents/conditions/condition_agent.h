// Plays to make a comparison go the way that it never has. Nearness is progress.
#pragma once

#include <array>
#include <map>
#include <memory>

#include "playprobe/agents/conditions/approaches.h"
#include "playprobe/agents/conditions/phrases.h"
#include "playprobe/agents/planning/planning_agent.h"
#include "playprobe/agents/planning/state_graph.h"
#include "playprobe/agents/travel/walker.h"

namespace playprobe {

class ConditionAgent final : public Agent {
 public:
  // The other players of the same search, all of which are shown every step by someone else.
  struct Company {
    Agent& base;
    PlanningAgent& planning_agent;
    Walker& walker;
    const Situation& situation;
    Approaches& approaches;
  };

  ConditionAgent(const Company& company, const Aims& aims, const Naming& naming,
                 std::uint64_t seed);

  void play(Driver& driver) override;
  void observe(Driver& driver) override;
  double share() const override { return share_; }
  // Then it stays on the seeds that play has been to.
  void set_slow_resets(bool slow) { slow_resets_ = slow; }

 private:
  enum Tactic : std::uint8_t {
    kExtend,
    kMutate,
    kRepeat,
    kEnter,
    kPlan,
    kClimb,
    kStockUp,
    kSupply,
    kDeliver,
    kExhaust,
    kReseed,
    kTactics
  };
  // Play that nears the comparison each time it is repeated.
  struct Lap {
    Route origin;
    std::vector<ActionId> actions;
    double rate = 0;  // Distance for a step.
  };
  // What has been tried for one approach.
  struct Effort {
    std::uint64_t gains = 0;
    double fruitless = 0;                // Steps since the last.
    std::array<double, kTactics> due{};  // The lowest goes next.
    std::optional<Lap> lap;
    std::unique_ptr<StateGraph> graph;
    std::uint32_t graphs = 0;
    double distance_of_graph = 0;
  };

  Approach* choose();
  bool applies(Tactic tactic, const Approach& approach, const Driver& driver) const;
  void use(Tactic tactic, Approach& approach, Effort& effort, Driver& driver);

  void extend(const Approach& approach, Driver& driver);
  void mutate(const Approach& approach, Driver& driver);
  void repeat(const Approach& approach, Effort& effort, Driver& driver);
  void run_laps(const Approach& approach, Lap lap, Effort& effort, Driver& driver);
  void enter(const Approach& approach, Driver& driver);
  void plan(const Approach& approach, Driver& driver);
  void climb(Approach& approach, Driver& driver);
  void stock_up(const Approach& approach, Driver& driver);
  void supply(const Approach& approach, Effort& effort, Driver& driver);
  void work(const Sample& sample, Driver& driver);
  void deliver(const Approach& approach, Driver& driver);
  void exhaust(const Approach& approach, Effort& effort, Driver& driver);
  void reseed(const Approach& approach, Driver& driver);
  void echo(Driver& driver);

  // A few actions, mostly those of `like`.
  void play_stretch(const Route& like, Driver& driver);
  // Plays by the rules until the linked fact would turn the comparison.
  void pursue_link(const Approach& approach, Driver& driver);
  // Makes the comparison, unless the last step did.
  void probe(const Approach& approach, Driver& driver);
  Route start_of(const Approach& approach, bool by_link);
  // From 0 to `most`, small numbers being the likeliest.
  std::size_t few(std::size_t most);
  ActionId action_near(const Route& route, const Driver& driver);

  Company company_;
  const Aims& aims_;
  Random random_;
  Phrases phrases_;
  std::map<const Approach*, Effort> efforts_;
  std::vector<ActionId> effective_;  // The actions that have changed a fact.
  std::vector<bool> is_effective_;
  double share_;
  double echoed_ = 0;  // Steps.
  std::size_t graphs_ = 0;
  bool slow_resets_ = false;
};

}  // namespace playprobe
