#include "playprobe/agents/ca2/policy.h"

#include <cmath>
#include <limits>

#include "playprobe/agents/random.h"

namespace playprobe::ca2 {

Policy::Policy(const Model& model, const Options& options, std::uint32_t seats)
    : model_(model),
      options_(options),
      actor_(model.shape, model.learned.weights, seats),
      seats_(seats) {}

void Policy::aim(std::uint32_t seat, const std::string& goal) {
  seats_[seat].goal = Model::row_of(model_.functions, goal);
  actor_.forget(seat);
}

void Policy::choose(std::span<Turn> turns) {
  if (turns.empty()) return;
  MomentWriter writer(model_, options_, moments_, *turns.front().dice);
  Moments::Rows numbers;
  for (const Turn& turn : turns) {
    const Driver& driver = *turn.driver;
    const Vocabulary& vocabulary = driver.vocabulary();
    Seat& seat = seats_[turn.seat];
    // Only a step has a trace that is the same however its state was reached.
    const auto calls =
        driver.stepped() ? turn.reader->read(driver.now().trace) : std::span<const Call>();
    translate(turn.reader->keys(), model_.functions, seat.function_rows);
    const std::vector<ActionId>& played = driver.route().actions;
    writer.add(
        seat.goal,
        played.empty() ? 0 : Model::row_of(model_.actions, vocabulary.actions[played.back()]),
        sight_of(driver.now(), vocabulary, model_.shape, readings_), calls, seat.function_rows);
    numbers.push_back(turn.seat);
  }
  const std::vector<float> logits = actor_.logits(moments_, numbers, options_.pace);
  for (std::size_t i = 0; i < turns.size(); ++i) {
    turns[i].action = sample(turns[i], &logits[i * model_.shape.actions]);
  }
}

// The highest of the logits plus Gumbel noise is a draw from their softmax.
std::optional<ActionId> Policy::sample(const Turn& turn, const float* logits) {
  const Driver& driver = *turn.driver;
  auto& actions = seats_[turn.seat].actions;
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
        logits[row] - options_.temperature * std::log(-std::log(turn.dice->fraction()));
    if (score > highest && !driver.risky(action)) {
      highest = score;
      best = action;
    }
  }
  return best ? best : any_action(driver, *turn.dice);
}

std::optional<ActionId> any_action(const Driver& driver, Dice& dice) {
  return random_safe_action(driver, [&] { return dice.roll(); });
}

}  // namespace playprobe::ca2
