// One thread's share of the loop that improves the data: it plays toward the functions that the
// policy misses, searches for those that it cannot find, and makes demonstrations of what worked.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "playprobe/agents/ca2/batch_player.h"
#include "playprobe/agents/ca2/demonstration_maker.h"
#include "playprobe/agents/ca2/route_finder.h"

namespace playprobe::ca2 {

// A way from stored play.
struct Import {
  Way way;
  bool shrunk = false;
};

struct Collected {
  std::vector<Demonstration> demonstrations;
  std::vector<std::pair<std::string, bool>> attempts;  // A goal, and whether it was reached.
};

class Collector {
 public:
  using Test = std::function<bool()>;

  Collector(const TrainingGame& training_game, const TrainingOptions& training,
            const Options& options, std::uint64_t seed);

  // Both add to the harvest. `out_of_time` cuts shrinking short.
  void take_in(const Import& import, const Model& model, const Test& out_of_time);
  // Goes once through the loop. Without a policy it only searches.
  void improve(const Model& model, Policy* policy, const Test& out_of_time);

  Collected take_collected() { return std::exchange(collected_, {}); }
  BatchPlayer& batch_player() { return batch_player_; }
  std::uint64_t steps() const {
    return route_finder_.steps() + batch_player_.steps() + maker_.steps();
  }

 private:
  void practise(const Model& model, Policy& policy, std::vector<Way>& ways);
  void review(const Attempt& attempt, const Standings& standings, std::vector<Way>& ways);
  void edit(std::vector<Way> ways, const Model& model, std::uint64_t steps,
            const Test& out_of_time);
  void demonstrate(const Way& way, std::uint32_t effort, bool show, const Model& model,
                   const Test& out_of_time);
  Seed next_seed();

  // A game that is slow gets less of everything that takes steps.
  struct StepBudget {
    std::uint64_t search_steps;
    std::uint32_t effort;
    std::uint32_t attempts_per_reset;
  };

  const StepBudget step_budget_;
  Random random_;
  InstanceGroup group_;
  RouteFinder route_finder_;
  BatchPlayer batch_player_;
  DemonstrationMaker maker_;
  Collected collected_;
  std::map<std::string, Way> waiting_;  // By goal.
  std::int64_t credit_ = 0;             // Steps for shrinking.
  std::deque<Seed> seeds_;              // The latest.
  std::uint64_t attempts_ = 0;
};

}  // namespace playprobe::ca2
