// Keeps a worker's Books as it plays.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "playprobe/agents/archive/situation.h"
#include "playprobe/agents/travel/geography.h"
#include "playprobe/runtime/random.h"
#include "playprobe/verify/oracles/books.h"
#include "playprobe/verify/oracles/kept_sums.h"
#include "playprobe/verify/workers/masked_game.h"

namespace playprobe {

class Bookkeeper {
 public:
  // The situation and the geography must have been shown each step first.
  Bookkeeper(const MaskedGame& game, const Situation& situation, const Geography& geography)
      : game_(game), situation_(situation), geography_(geography) {}

  void observe(const Driver& driver);
  Books books() const;
  // How many steps have led to facts not seen before, since the last call.
  std::uint64_t take_new_states() { return std::exchange(new_states_, 0); }

 private:
  struct Account {
    Stock stock;
    std::optional<Route> below_zero;
    Route to_highest;
    std::optional<std::uint32_t> number;  // In the sums.
  };
  // What one action does to one number that it has raised.
  struct Raise {
    FactId fact = 0;
    double least = 0;  // Of the rises that ended below the highest value. Zero if none has.
    std::uint32_t rises = 0;
    // The lowest values at which it has raised nothing, and after which it was not allowed.
    double idle_from = HUGE_VAL;
    double refused_from = HUGE_VAL;
  };
  struct Entry {
    Amounts changes;
    Route route;
    std::uint64_t count = 0;
  };

  Account& account_of(FactId fact);
  bool counts_steps(FactId fact) const;
  void note_start(const Driver& driver);
  void note_change(const FactChange& change, const Driver& driver);
  void note_raises(const Driver& driver);
  bool is_held_back(FactId fact) const;
  void note_trade(const Driver& driver);
  void note_kind(const Driver& driver);
  void note_tasks(const Driver& driver);
  Amounts amounts_of(const Driver& driver, bool with_texts) const;

  const MaskedGame& game_;
  const Situation& situation_;
  const Geography& geography_;
  Random random_{0};
  std::vector<Account> accounts_;
  std::vector<std::vector<Raise>> raises_;  // By action.
  KeptSums sums_;
  std::uint32_t numbers_ = 0;
  std::vector<KeptSums::Term> terms_;
  std::vector<Entry> basis_;
  std::map<Hash, Entry> trades_;
  std::unordered_map<ActionId, std::uint32_t> trades_of_action_;
  std::map<Hash, Entry> kinds_;
  std::vector<Route> walks_;
  std::uint64_t walks_seen_ = 0;
  Books tasks_;
  SeenKeys states_{22};
  std::uint64_t new_states_ = 0;
};

}  // namespace playprobe
