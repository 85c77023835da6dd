#include "playprobe/agents/ppo/evaluation.h"

#include <cmath>
#include <numeric>

namespace playprobe::ppo {

Evaluation::Evaluation(const TrainingGame& training_game, const TrainingOptions& options,
                       Sense sense, std::uint32_t slots)
    : max_episode_steps_(options.max_episode_steps),
      running_(slots),
      compute_(Device::kCpu, sense == Sense::kFrames ? options.threads : 1),
      pool_(std::min({options.threads, slots, training_game.cheap_steps ? 4 : slots}), slots) {
  for (RunningEpisode& running : running_) {
    running.game = training_game.make_game(running.vocabulary);
    running.game->watch({.sense = sense, .details = false});
  }
  RunningEpisode& first = running_.front();
  shape_ = first_shape(*first.game, first.vocabulary, first.outcome, slots);
  shape_.max_calls = 0;
}

std::vector<std::string> Evaluation::actions() const {
  return listed_actions(running_.front().vocabulary);
}

Metrics Evaluation::sit(const Policy& policy, Seed first, std::uint32_t episodes,
                        Deadline deadline) {
  Actor actor(compute_, policy, shape_, first);
  const HostBuffers buffers(shape_);
  std::uint32_t begun = 0;
  std::uint32_t ended = 0;
  double squares = 0;
  Metrics totals{{"mean_return", 0}, {"mean_length", 0}};
  const auto mark = [&](RunningEpisode& running) {
    squares += running.earned * running.earned;
    totals["mean_return"] += running.earned;
    totals["mean_length"] += running.steps;
    for (const std::string& task : running.vocabulary.tasks.all()) {
      totals["task/" + task] += static_cast<double>(running.tasks.count(task));
      totals["mean_tasks"] += static_cast<double>(running.tasks.count(task));
    }
  };

  std::vector<bool> taken(running_.size());
  const Deadline start = Deadline::clock::now();
  const Deadline last_start = start + (deadline - start) / 2;
  do {
    if (begun != 0 && Deadline::clock::now() > last_start) episodes = begun;
    for (std::size_t i = 0; i < running_.size() && begun < episodes; ++i) {
      if (taken[i]) continue;
      taken[i] = true;
      running_[i].next = first + begun++;
    }
    pool_.run([&](std::uint32_t row) { advance(running_[row], *buffers, row); });
    actor.act(*buffers);
    for (std::size_t i = 0; i < running_.size(); ++i) {
      if (!taken[i] || running_[i].playing) continue;
      taken[i] = false;
      mark(running_[i]);
      ++ended;
    }
  } while (ended < episodes && Deadline::clock::now() < deadline);
  for (RunningEpisode& running : running_) {
    if (std::exchange(running.playing, false)) mark(running);
  }

  Metrics result{{"steps", totals["mean_length"]}, {"episodes", begun}};
  for (const auto& [name, total] : totals) result[name] = total / begun;
  const double variance = squares / begun - std::pow(result["mean_return"], 2);
  result["return_deviation"] = std::sqrt(std::max(variance, 0.0));
  if (ended < begun) result["unfinished_episodes"] = begun - ended;
  return result;
}

void Evaluation::advance(RunningEpisode& running, const BatchBuffers& buffers,
                         std::uint32_t row) const {
  const std::optional<Seed> seed = std::exchange(running.next, std::nullopt);
  if (!seed && !running.playing) return;
  OutcomeRows::Event event{.reset = seed.has_value()};
  try {
    if (seed) {
      running.earned = running.steps = 0;
      running.tasks.clear();
      running.game->reset(*seed, running.outcome);
    } else {
      ++running.steps;
      running.game->step(buffers.actions[row], running.outcome);
    }
    const Vocabulary& vocabulary = running.vocabulary;
    for (const std::string& task : vocabulary.tasks.all()) {
      const auto fact = vocabulary.facts.find(task);
      if (fact && running.outcome.facts[*fact]) running.tasks.insert(task);
    }
  } catch (const GameCrash&) {
    event.crashed = true;
  }
  event.cut_short = running.steps >= max_episode_steps_;
  running.playing = !running.rows.write(running.outcome, event, shape_, buffers, row);
  running.earned += buffers.rewards[row];
}

}  // namespace playprobe::ppo
