// A model at play: chooses actions toward goals for several games at once.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "playprobe/agents/ca2/input_writer.h"

namespace playprobe::ca2 {

class Policy {
 public:
  // A game waiting for an action. Each slot keeps to one vocabulary.
  struct Turn {
    std::uint32_t slot = 0;
    const Driver* driver = nullptr;
    CallReader* reader = nullptr;
    Random* random = nullptr;
    std::optional<ActionId> action;  // The answer: legal and not risky, if any is.
  };

  // The model must not change while this lives.
  Policy(const Model& model, const Options& options, std::uint32_t slots);

  void aim(std::uint32_t slot, const std::string& goal);
  void choose(std::span<Turn> turns);

 private:
  struct GameState {
    std::uint32_t goal = 0;
    std::vector<std::uint32_t> function_rows;
    std::vector<std::pair<std::uint32_t, ActionId>> actions;  // The rows that the game has.
  };

  std::optional<ActionId> sample(const Turn& turn, const float* logits);

  const Model& model_;
  const Options& options_;
  GoalActor actor_;
  std::vector<GameState> slots_;
  Moments moments_;
  std::vector<Reading> readings_;
};

// Any action that is legal and not risky, unless those are hard to find.
std::optional<ActionId> any_action(const Driver& driver, Random& random);

}  // namespace playprobe::ca2
