#include "playprobe/agents/ca2/batch_player.h"

namespace playprobe::ca2 {

BatchPlayer::BatchPlayer(InstanceGroup& group, const Options& options)
    : options_(options), group_(group) {
  const std::uint32_t usual = group.training_game().cheap_steps ? 32 : 4;
  while (size() < (options.instances == 0 ? usual : options.instances)) {
    tables_.emplace_back(group, 1).driver.watch({.sense = options.sense()});
  }
}

std::uint64_t BatchPlayer::steps() const {
  std::uint64_t steps = 0;
  for (const TrainingInstance& table : tables_) steps += table.driver.steps();
  return steps;
}

void BatchPlayer::play(Policy& policy, std::span<Attempt> attempts) {
  std::vector<Run> runs(size());
  std::vector<Policy::Turn> turns;
  auto next = attempts.begin();
  for (bool playing = true; playing;) {
    playing = false;
    turns.clear();
    for (std::uint32_t seat = 0; seat < size(); ++seat) {
      TrainingInstance& table = tables_[seat];
      Run& run = runs[seat];
      for (; run.attempt == nullptr && next != attempts.end(); ++next) {
        next->script.seed = next->seed;
        if (!group_.begin(table.driver, next->seed)) continue;
        run = {&*next, Random(next->luck)};
        if (!next->goals.empty()) policy.aim(seat, next->goals.front());
      }
      if (run.attempt == nullptr) continue;
      playing = true;
      if (!run.attempt->goals.empty()) {
        turns.push_back({seat, &table.driver, &table.reader, &run.random});
      } else if (!step(seat, run, any_action(table.driver, run.random), policy)) {
        run.attempt = nullptr;
      }
    }
    policy.choose(turns);
    for (const Policy::Turn& turn : turns) {
      if (!step(turn.seat, runs[turn.seat], turn.action, policy)) runs[turn.seat].attempt = nullptr;
    }
  }
}

// Says whether the attempt goes on.
bool BatchPlayer::step(std::uint32_t seat, Run& run, std::optional<ActionId> action,
                       Policy& policy) {
  if (!action) return false;
  TrainingInstance& table = tables_[seat];
  Attempt& attempt = *run.attempt;
  table.driver.step(*action);
  attempt.script.actions.push_back(table.vocabulary.actions[*action]);
  const auto steps = static_cast<std::uint32_t>(attempt.script.actions.size());
  const auto calls = table.calls();
  const std::vector<std::string>& keys = table.reader.keys();
  run.entered.resize(keys.size());
  bool arrived = false;
  for (const Call& call : calls) {
    const std::string& key = keys[call.function];
    if (!run.entered[call.function]) attempt.entered.emplace(key, steps);
    run.entered[call.function] = true;
    arrived |= !attempt.goals.empty() && key == attempt.goals[attempt.arrivals.size()];
  }
  if (arrived) {
    attempt.arrivals.push_back(steps);
    if (attempt.arrivals.size() == attempt.goals.size()) return false;
    policy.aim(seat, attempt.goals[attempt.arrivals.size()]);
  }
  const std::uint32_t began = attempt.arrivals.empty() ? 0 : attempt.arrivals.back();
  return table.driver.alive() && steps - began < options_.limit;
}

}  // namespace playprobe::ca2
