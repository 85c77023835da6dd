#include "playprobe/agents/ca2/policy.h"

#include <cmath>
#include <limits>

#include "playprobe/agents/baselines/random.h"

namespace playprobe::ca2 {

Policy::Policy(const Model& model, const Options& options, std::uint32_t slots)
    : model_(model),
      options_(options),
      actor_(model.shape, model.learned.weights, slots),
      slots_(slots) {}

void Policy::aim(std::uint32_t slot, const std::string& goal) {
  slots_[slot].goal = Model::row_of(model_.functions, goal);
  actor_.forget(slot);
}

void Policy::choose(std::span<Turn> turns) {
  if (turns.empty()) return;
  InputWriter writer(model_, options_, moments_, *turns.front().random);
  Moments::Rows numbers;
  for (const Turn& turn : turns) {
    const Driver& driver = *turn.driver;
    const Vocabulary& vocabulary = driver.vocabulary();
    GameState& slot = slots_[turn.slot];
    // Only a step has a trace that is the same however its state was reached.
    const auto calls =
        driver.stepped() ? turn.reader->read(driver.now().trace) : std::span<const Call>();
    translate(turn.reader->keys(), model_.functions, slot.function_rows);
    const std::vector<ActionId>& played = driver.route().actions;
    writer.add(
        slot.goal,
        played.empty() ? 0 : Model::row_of(model_.actions, vocabulary.actions[played.back()]),
        sight_of(driver.now(), vocabulary, model_.shape, readings_), calls, slot.function_rows);
    numbers.push_back(turn.slot);
  }
  const std::vector<float> logits = actor_.logits(moments_, numbers, options_.pace);
  for (std::size_t i = 0; i < turns.size(); ++i) {
    turns[i].action = sample(turns[i], &logits[i * model_.shape.actions]);
  }
}

// The highest of the logits plus Gumbel noise is a draw from their softmax.
std::optional<ActionId> Policy::sample(const Turn& turn, const float* logits) {
  const Driver& driver = *turn.driver;
  auto& actions = slots_[turn.slot].actions;
  if (actions.empty()) {
    for (std::uint32_t id = 0; id < model_.actions.size(); ++id) {
      if (const auto action = driver.vocabulary().actions.find(model_.actions[id])) {
        actions.emplace_back(id + 1, *action);
      }
    }
  }
  std::optional<ActionId> best;
  float highest = std::numeric_limits<float>::lowest();
  for (const auto& [row, action] : actions) {
    if (!driver.now().allows(action)) continue;
    const float score =
        logits[row] - options_.temperature * std::log(-std::log(turn.random->fraction()));
    if (score > highest && !driver.risky(action)) {
      highest = score;
      best = action;
    }
  }
  return best ? best : any_action(driver, *turn.random);
}

std::optional<ActionId> any_action(const Driver& driver, Random& random) {
  return random_safe_action(driver, [&] { return random.roll(); });
}

}  // namespace playprobe::ca2
