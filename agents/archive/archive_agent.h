// Archive search: keep the best state in each cell, go back to a promising one, and play on from
// there. It needs no training and knows nothing about the game. See docs/search.md.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "playprobe/agents/agent.h"
#include "playprobe/agents/archive/action_choice.h"
#include "playprobe/agents/archive/archive.h"
#include "playprobe/agents/archive/combinations.h"

namespace playprobe {

class ArchiveAgent final : public Agent {
 public:
  explicit ArchiveAgent(std::uint64_t seed) : dice_(seed) {}

  void play(Driver& driver) override;
  void observe(Driver& driver) override;

 private:
  // The uses that steps are shared between.
  enum Pursuit : std::uint8_t { kAdvance, kWiden, kSweep, kEndure, kCombine, kReseed, kPursuits };

  struct Plan {
    StateId from = kNoState;  // Otherwise the start of `seed_`.
    Style style = Style::kRoam;
    float length = 0;
    bool sweep = false;  // Begin with the next action not yet tried from there.
  };

  Pursuit next_pursuit() const;
  float share(Pursuit pursuit) const;
  bool stale() const;
  Plan plan(Pursuit pursuit, Driver& driver);
  Plan plan_on_new_seed(Driver& driver);
  void change_seed(Driver& driver);
  float play_stretch(const Plan& plan, Driver& driver);
  void retrace(const Route& start, Driver& driver);

  Dice dice_;
  Situation situation_;
  CellFinder cells_;
  KeptStates states_;
  Archive archive_{states_};
  Combinations combinations_{states_};
  std::optional<ActionChoice> choice_;  // Made once the actions are known.

  // One seed at a time has an archive to itself, where what other seeds reached is new again.
  Archive seed_archive_{states_};
  std::optional<Seed> seed_;
  std::uint32_t seeds_ = 0;
  double seed_effort_left_ = 0;

  std::array<double, kPursuits> due_{};  // Each pursuit's turn comes when this is the lowest.
  Pursuit pursuit_ = kAdvance;
  double idle_ = 0;  // Effort since the last new cell.
  bool combining_ = false;

  Route start_;
  std::vector<ActionId> deeds_;  // The actions of this stretch that changed something.
  std::size_t deeds_to_find_ = 0;
};

}  // namespace playprobe
