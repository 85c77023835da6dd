// Several players, as facts show them: `player` is whose turn it is, and `returns.N` what seat N
// has earned so far. Being facts, they are compared, masked and expected like any others.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "playprobe/envs/core/game.h"

namespace playprobe {

inline std::string return_fact(std::size_t seat) { return "returns." + std::to_string(seat); }

// Follows one episode at a time. A game that gives no returns has one seat, which earns its
// rewards.
class Seats {
 public:
  explicit Seats(const Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  // Only once the game has been reset.
  std::uint32_t count() {
    look_up();
    return std::max<std::uint32_t>(1, returns_.size());
  }

  bool has_returns() {
    look_up();
    return !returns_.empty();
  }

  std::uint32_t to_move(const Facts& facts) {
    if (count() == 1) return 0;
    const Value player = player_ ? facts[*player_] : Value();
    if (!player_ || player.is_text() || !(player.number() >= 0 && player.number() < count())) {
      throw Error("the game has returns for " + std::to_string(count()) +
                  " seats, so its fact `player` has to be whose turn it is, as a number from 0");
    }
    return static_cast<std::uint32_t>(player.number());
  }

  // `rewards` is the sum of the episode's so far.
  std::vector<double> returns(const Facts& facts, double rewards) {
    if (!has_returns()) return {rewards};
    std::vector<double> all;
    all.reserve(returns_.size());
    for (const FactId id : returns_) all.push_back(number_in(facts, id));
    return all;
  }

  static double number_in(const Facts& facts, FactId id) {
    const Value value = facts[id];
    return value.is_text() ? 0 : value.number();
  }

 private:
  void look_up() {
    if (std::exchange(names_, vocabulary_.facts.size()) == vocabulary_.facts.size()) return;
    player_ = vocabulary_.facts.find("player");
    while (const auto id = vocabulary_.facts.find(return_fact(returns_.size())))
      returns_.push_back(*id);
  }

  const Vocabulary& vocabulary_;
  std::uint32_t names_ = 0;
  std::optional<FactId> player_;
  std::vector<FactId> returns_;
};

}  // namespace playprobe
