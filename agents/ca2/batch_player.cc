#include "playprobe/agents/ca2/batch_player.h"

namespace playprobe::ca2 {

BatchPlayer::BatchPlayer(InstanceGroup& group, const Options& options)
    : options_(options), group_(group) {
  const std::uint32_t usual = group.training_game().cheap_steps ? 32 : 4;
  while (size() < (options.instances == 0 ? usual : options.instances)) {
    instances_.emplace_back(group, 1).driver.watch({.sense = options.sense()});
  }
}

std::uint64_t BatchPlayer::steps() const {
  std::uint64_t steps = 0;
  for (const TrainingInstance& instance : instances_) steps += instance.driver.steps();
  return steps;
}

void BatchPlayer::play(Policy& policy, std::span<Attempt> attempts) {
  std::vector<Run> runs(size());
  std::vector<Policy::Turn> turns;
  auto next = attempts.begin();
  for (bool playing = true; playing;) {
    playing = false;
    turns.clear();
    for (std::uint32_t slot = 0; slot < size(); ++slot) {
      TrainingInstance& instance = instances_[slot];
      Run& run = runs[slot];
      for (; run.attempt == nullptr && next != attempts.end(); ++next) {
        next->script.seed = next->seed;
        if (!group_.begin(instance.driver, next->seed)) continue;
        run = {&*next, Random(next->luck)};
        if (!next->goals.empty()) policy.aim(slot, next->goals.front());
      }
      if (run.attempt == nullptr) continue;
      playing = true;
      if (!run.attempt->goals.empty()) {
        turns.push_back({slot, &instance.driver, &instance.reader, &run.random});
      } else if (!step(slot, run, any_action(instance.driver, run.random), policy)) {
        run.attempt = nullptr;
      }
    }
    policy.choose(turns);
    for (const Policy::Turn& turn : turns) {
      if (!step(turn.slot, runs[turn.slot], turn.action, policy)) runs[turn.slot].attempt = nullptr;
    }
  }
}

// Says whether the attempt goes on.
bool BatchPlayer::step(std::uint32_t slot, Run& run, std::optional<ActionId> action,
                       Policy& policy) {
  if (!action) return false;
  TrainingInstance& instance = instances_[slot];
  Attempt& attempt = *run.attempt;
  instance.driver.step(*action);
  attempt.script.actions.push_back(instance.vocabulary.actions[*action]);
  const auto steps = static_cast<std::uint32_t>(attempt.script.actions.size());
  const auto calls = instance.calls();
  const std::vector<std::string>& keys = instance.reader.keys();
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
    policy.aim(slot, attempt.goals[attempt.arrivals.size()]);
  }
  const std::uint32_t began = attempt.arrivals.empty() ? 0 : attempt.arrivals.back();
  return instance.driver.alive() && steps - began < options_.limit;
}

}  // namespace playprobe::ca2
