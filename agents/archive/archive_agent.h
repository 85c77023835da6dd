// Archive search: keep the best state in each cell, go back to a promising one, and play on from
// there. It needs no training and knows nothing about the game. See docs/explanation/search.md.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "playprobe/agents/archive/action_choice.h"
#include "playprobe/agents/archive/archive.h"
#include "playprobe/agents/archive/combinations.h"
#include "playprobe/agents/archive/schedule.h"
#include "playprobe/agents/archive/seed_tour.h"
#include "playprobe/agents/core/agent.h"

namespace playprobe {

class ArchiveAgent final : public Agent {
 public:
  explicit ArchiveAgent(std::uint64_t seed) : random_(seed) {}

  void play(Driver& driver) override;
  void observe(Driver& driver) override;
  // Hoards the facts, and tries the actions wherever it comes.
  void take_hints(const SearchHints& hints) override;
  std::optional<Route> promising(bool greedy) override;

 private:
  // One stretch of play.
  struct Plan {
    Pursuit pursuit = Pursuit::kAdvance;
    StateId from = kNoState;  // Otherwise the start of the tour's seed.
    PlayStyle style{};
    float effort = 0;
    bool sweep = false;  // Begin with the next action not yet tried from there.
  };

  Plan make_plan(Pursuit pursuit, Driver& driver);
  Plan advance();
  Plan visit();
  Plan widen();
  Plan endure();
  Plan climb();
  Plan reseed(Driver& driver);

  bool go_to_start(const Plan& plan, Driver& driver);
  KeptState* start_state(const Plan& plan);
  float play_stretch(const Plan& plan, float allowed, Driver& driver);
  std::optional<ActionId> favourite(const Driver& driver);
  void retrace(Driver& driver);

  Random random_;
  std::vector<ActionId> hints_;
  Situation situation_;
  CellFinder cells_;
  KeptStates states_;
  Archive archive_{states_};
  Combinations combinations_{states_};
  SeedTour tour_{states_};
  Schedule schedule_;
  std::optional<ActionChoice> choice_;  // Made once the actions are known.

  // The stretch being played.
  std::optional<Pursuit> pursuit_;
  Route start_;
  std::vector<ActionId> deeds_;  // Its actions that changed something.
  std::size_t deeds_to_find_ = 0;
  std::size_t steps_to_find_ = 0;
};

}  // namespace playprobe
