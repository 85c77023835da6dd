// What a blockworld shows through a Game: its facts, its log and its invariants.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "playprobe/envs/builtin/blockworld/state.h"
#include "playprobe/envs/builtin/flat_game.h"
#include "playprobe/envs/builtin/phrase.h"

namespace playprobe::blockworld {

class Display {
 public:
  Display(const Rules& rules, Controls controls, Vocabulary& vocabulary);

  void facts(const State& state, Facts& facts) const;
  void describe(const Event& event, std::string& text) const;
  void check(const State& state, std::vector<std::string>& broken) const;

 private:
  template <class Thing>
  using FactsOf = std::vector<std::pair<Thing, FactId>>;

  const Rules& rules_;
  bool by_keys_;
  std::vector<Phrase> realms_;
  std::vector<Phrase> items_;
  std::vector<Phrase> blocks_;
  std::vector<Phrase> mobs_;
  std::vector<Phrase> ways_;

  // In the order of their ids. A single id is the first of a run.
  FactId player_;
  FactsOf<Item> inventory_;
  FactsOf<Item> wear_;
  FactsOf<Block> built_;
  FactId home_;
  FactsOf<Mob> around_;
  FactId tasks_;
  FactId controls_ = 0;
};

}  // namespace playprobe::blockworld
