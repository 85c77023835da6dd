#include "playprobe/agents/archive/action_model.h"

#include <algorithm>
#include <cmath>

namespace playprobe {
namespace {

constexpr std::size_t kRows = 2048;
constexpr std::size_t kMostColumns = 512;
constexpr FactId kMostFacts = 512;
constexpr float kLargestLogit = 7;
constexpr float kRate = 0.7F;
constexpr float kDamping = 0.1F;
constexpr float kSettling = 0.1F;
constexpr float kLeastDoubt = 0.02F;

// Close to the logistic function, in arithmetic that is the same on every machine.
float squash(float logit) {
  float odds = 1 + std::min(std::abs(logit), kLargestLogit) / 16;
  for (int i = 0; i < 4; ++i) odds *= odds;
  return (logit < 0 ? 1 : odds) / (1 + odds);
}

}  // namespace

ActionModel::ActionModel(const ActionWords& words, std::size_t actions)
    : words_(words),
      by_word_(actions > kFewActions),
      columns_(by_word_ ? std::min(words.size(), kMostColumns) : actions),
      weights_(kRows * columns_),
      doubts_(kRows * columns_, 1),
      logits_(columns_) {}

void ActionModel::arrive(const Driver& driver, const Situation& situation) {
  revision_ = situation.profiles().revision();
  rows_.clear();
  std::fill(logits_.begin(), logits_.end(), 0.0F);
  set_row(0, true);
  for (const Fact& fact : driver.now().facts.all()) set_fact(fact.id, fact.value, situation, true);
}

void ActionModel::learn(const Driver& driver, const Situation& situation, float result) {
  const ActionId action = driver.route().actions.back();
  const float expected = promise(action);
  const float error = result - expected;
  // A damped Newton step, so that a surprise counts even where the model was sure.
  const float amount = kRate * error / (expected * (1 - expected) + kDamping);
  if (std::abs(error) > 0.01F) {
    if (by_word_) {
      for (const WordId word : words_.of(action)) nudge(word % columns_, amount);
    } else {
      nudge(action, amount);
    }
  }

  if (revision_ != situation.profiles().revision() ||
      4 * driver.changes().size() > rows_.size() + 16) {
    arrive(driver, situation);
    return;
  }
  for (const FactChange& change : driver.changes()) {
    set_fact(change.id, change.before, situation, false);
    set_fact(change.id, change.after, situation, true);
  }
}

float ActionModel::promise(ActionId action) const { return squash(logit(action)); }

float ActionModel::promise_of_word(WordId word) const { return squash(logits_[word % columns_]); }

float ActionModel::logit(ActionId action) const {
  if (!by_word_) return logits_[action];
  float sum = 0;
  for (const WordId word : words_.of(action)) sum += logits_[word % columns_];
  return sum;
}

void ActionModel::set_fact(FactId id, Value value, const Situation& situation, bool present) {
  if (!value || id >= kMostFacts) return;
  const FactRole role = situation.profiles()[id].role;
  // Having any of a thing is one feature, and how much is another.
  if (role == FactRole::kMilestone || role == FactRole::kStock) set_row(mix(id, 1), present);
  if (role == FactRole::kStock || role == FactRole::kMode) {
    set_row(situation.feature(id, value), present);
  }
}

void ActionModel::set_row(Hash feature, bool present) {
  const std::size_t start = feature % kRows * columns_;
  if (present) {
    rows_.push_back(start);
  } else {
    *std::find(rows_.begin(), rows_.end() - 1, start) = rows_.back();
    rows_.pop_back();
  }
  const float sign = present ? 1 : -1;
  const float* row = &weights_[start];
  float* logits = logits_.data();
  for (std::size_t column = 0; column < columns_; ++column) logits[column] += sign * row[column];
}

void ActionModel::nudge(std::size_t column, float amount) {
  float total = 0;
  for (const std::size_t start : rows_) total += doubts_[start + column];
  const float scale = amount / total;
  for (const std::size_t start : rows_) {
    float& doubt = doubts_[start + column];
    weights_[start + column] += scale * doubt;
    doubt -= kSettling * doubt * (doubt - kLeastDoubt);
  }
  logits_[column] += amount;
}

}  // namespace playprobe
