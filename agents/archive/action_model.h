// Predicts how much an action will achieve in the present state: a logistic regression from facts
// to actions, learned one step at a time. Where actions are many, it is from facts to their words,
// so that what is learned about `take lamp` carries over to `drop lamp` and `take keys`.
#pragma once

#include <cstddef>
#include <vector>

#include "playprobe/agents/archive/situation.h"
#include "playprobe/agents/archive/words.h"

namespace playprobe {

class ActionModel {
 public:
  ActionModel(const ActionWords& words, std::size_t actions);

  // Call one of these after every arrival and step, before asking about the new state.
  void arrive(const Driver& driver, const Situation& situation);
  // `result` is from 0, for nothing, to 1.
  void learn(const Driver& driver, const Situation& situation, float result);

  // From 0 to 1.
  float promise(ActionId action) const;
  float promise_of_word(WordId word) const;

 private:
  void set_fact(FactId id, Value value, const Situation& situation, bool present);
  void set_row(Hash feature, bool present);
  void nudge(std::size_t column, float amount);
  float logit(ActionId action) const;

  const ActionWords& words_;
  bool by_word_;
  std::size_t columns_;
  std::vector<float> weights_;     // A row per hashed feature.
  std::vector<float> doubts_;      // Per weight. A feature seldom met with takes most of the blame.
  std::vector<std::size_t> rows_;  // Where the rows of the present features start.
  std::vector<float> logits_;      // The sum of those rows.
  std::uint64_t revision_ = 0;
};

}  // namespace playprobe
