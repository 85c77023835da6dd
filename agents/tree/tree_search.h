// Monte Carlo tree search in which each seat plays for its own return. States are told apart by
// their facts.
//
// A snapshot holds the game's generator, so a search from the present state would know the next
// throw of the dice. In a game of chance the tree is therefore grown by `practise`, on other seeds.
// `look_ahead` is for games that have none.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "playprobe/envs/core/driver.h"
#include "playprobe/envs/core/seats.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

class TreeSearch {
 public:
  TreeSearch(Driver& driver, std::uint64_t seed)
      : driver_(driver), seats_(driver.vocabulary()), random_(seed) {}

  // Plays whole episodes until it has taken so many steps.
  void practise(std::uint64_t steps);
  // Plays so many times to the end from the driver's state, and comes back to that.
  void look_ahead(std::uint32_t simulations);

  // Before each episode that counts.
  void begin(std::uint64_t seed);
  // For the driver's state, which has to be alive.
  ActionId best();

 private:
  struct Mean {
    double sum = 0;
    double count = 0;

    void add(double value) {
      sum += value;
      ++count;
    }
    double value() const { return count > 0 ? sum / count : 0; }
  };
  struct Node {
    Mean all;  // What the seat that moves goes on to earn.
    std::unordered_map<ActionId, Mean> arms;
    std::uint64_t last_simulation = 0;
  };

  struct Move {
    Node* node;  // Null beyond the tree, and where the simulation has been before.
    std::uint32_t seat;
    ActionId action;
    double reward;
  };

  void simulate();
  void back_up(std::span<const Move> moves, std::vector<double> earned);
  Hash state() const;
  // `optimism` scales the bonus of actions that have seldom been tried.
  ActionId choose(const Node& node, std::uint32_t seat, double optimism);

  Driver& driver_;
  Seats seats_;
  Random random_;
  std::unordered_map<Hash, Node> nodes_;
  // By seat and action: how much better than usual it turned out, in whatever state.
  std::unordered_map<Hash, Mean> advantages_;
  double prior_tries_ = 1;
  std::uint64_t simulations_ = 0;
  double lowest_ = 0;  // Of the returns seen.
  double highest_ = 0;
  std::unordered_set<Hash> visited_;  // In the episode that counts.
};

}  // namespace playprobe
