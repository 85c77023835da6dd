// Planned play: picks a goal, follows the mined rules to it, and tries things from there.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "playprobe/agents/planning/frontier.h"
#include "playprobe/agents/planning/goals.h"
#include "playprobe/agents/planning/vitals.h"
#include "playprobe/agents/travel/travel_agent.h"

namespace playprobe {

class PlanningAgent final : public Agent {
 public:
  PlanningAgent(const Aims& aims, Experience& experience, const Naming& naming,
                TravelAgent& travel_agent, std::uint64_t seed);

  void play(Driver& driver) override;
  void observe(Driver& driver) override;
  const Experience& experience() const { return experience_; }
  std::vector<Need> holdings(const Facts& facts) const { return goals_.holdings(facts); }
  // One more of something that these facts lack, or that is hard to get.
  std::vector<Need> something_more(const Facts& facts);
  // What the rules say that an action needs, of that which holds in these facts.
  std::vector<Need> needs_of(ActionId action, const Facts& facts) const;
  // Plays from the present state until the needs are met, minding vitals. Says whether they are.
  bool pursue(const std::vector<Need>& needs, Driver& driver);

  // The share of the steps that it deserves. That is small where plans keep failing, as when most
  // actions are moves, and search does better.
  double share() const override;
  // As of its last turn.
  const SearchHints& hints() const { return hints_; }

 private:
  void refresh(const Driver& driver);
  void open(const Script& script, Driver& driver);
  void go_on(Driver& driver);
  bool begin(Driver& driver, bool aimed);
  bool achieve(const Goal& goal, Driver& driver);
  void pioneer(Driver& driver);
  double rarity(FactId fact) const;
  void note_tasks(const Driver& driver);
  void do_every_task(Driver& driver);
  std::vector<Need> open_tasks(const Driver& driver);
  void probe(Driver& driver, bool everything = false);
  void wander(Driver& driver, std::uint32_t steps);
  std::vector<ActionId> playable(const Driver& driver);

  const Aims& aims_;
  Experience& experience_;
  const Naming& naming_;
  TravelAgent& travel_agent_;
  Random random_;
  Goals goals_{aims_, experience_, naming_, random_};
  Planner planner_;
  Frontier frontier_;
  Vitals vitals_;
  SearchHints hints_;

  // A script that may take more than one round to play.
  struct Opening {
    Route route;
    std::span<const std::string> rest;
  };
  std::optional<Opening> opening_;
  std::size_t opened_ = 0;
  std::size_t recalled_ = 0;
  std::uint64_t recalled_steps_ = 0;
  std::deque<Seed> seeds_;      // Lately played, so their resets are likely to be cached.
  std::vector<Route> changed_;  // Each ran a changed line for the first time, on its last step.
  std::map<std::ptrdiff_t, Route> ways_to_tasks_;  // The shortest, by how many are done.
  std::vector<bool> lines_seen_;
  std::uint64_t next_refresh_ = 0;
  double planned_ = 4;  // Steps, fading.
  double as_foreseen_ = 3;
};

}  // namespace playprobe
