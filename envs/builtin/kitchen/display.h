// What a kitchen shows through a Game: its facts, its log and its invariants.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "playprobe/envs/builtin/flat_game.h"
#include "playprobe/envs/builtin/kitchen/state.h"
#include "playprobe/envs/builtin/kitchen/words.h"

namespace playprobe::kitchen {

class Display {
 public:
  Display(const Rules& rules, Controls controls, Vocabulary& vocabulary);

  void facts(const State& state, Facts& facts) const;
  void describe(const Event& event, std::string& text) const;
  void check(const State& state, std::vector<std::string>& broken) const;

 private:
  const Rules& rules_;
  const ItemNames& items_ = ItemNames::get();
  bool by_keys_;

  std::vector<Phrase> layouts_;
  std::vector<Phrase> signs_;
  std::vector<Phrase> ways_;
  std::vector<Phrase> tiles_;

  // In the order of their ids.
  FactId layout_;
  FactId holding_;
  std::array<FactId, kSurfaces> on_{};
  std::array<FactId, 2> cuts_{};
  FactId rack_;
  FactId sign_;
  std::array<FactId, kRecipes> ready_{};
  std::array<FactId, kRecipes> served_{};
  FactId x_ = 0;
  FactId y_ = 0;
  FactId facing_ = 0;
  FactId ahead_ = 0;
};

}  // namespace playprobe::kitchen
