#include "playprobe/agents/ppo/evaluation.h"

#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <numeric>

namespace playprobe::ppo {

Evaluation::Evaluation(const TrainingGame& training_game, const TrainingOptions& options,
                       const Options& own, bool by_parts, std::uint32_t slots)
    : max_episode_steps_(options.max_episode_steps),
      own_network_(own.network),
      running_(slots),
      compute_(Device::kCpu, own.sense() == Sense::kFrames ? options.threads : 1),
      pool_(std::min({options.threads, slots, training_game.cheap_steps ? 4 : slots}), slots) {
  for (RunningEpisode& running : running_) {
    running.game = training_game.make_game(running.vocabulary);
    running.game->watch(watching_for(own.sense(), /*traces=*/false));
  }
  RunningEpisode& first = running_.front();
  shape_ = first_shape(*first.game, first.vocabulary, first.outcome, slots, by_parts);
  shape_.max_calls = 0;
}

Metrics Evaluation::sit(const Policy& policy, Seed first, std::uint32_t episodes,
                        Deadline deadline) {
  const bool seated = shape_.seats > 1;
  const Deadline start = Deadline::clock::now();
  const Deadline first_end = seated ? start + (deadline - start) / (shape_.seats + 1) : deadline;
  double played = 0;
  double squares = 0;
  Metrics totals{{"mean_return", 0}, {"mean_length", 0}};
  const auto mark = [&](const RunningEpisode& running) {
    ++played;
    squares += running.earned[0] * running.earned[0];
    totals["mean_return"] += running.earned[0];
    totals["mean_length"] += running.steps;
    for (std::uint32_t seat = 0; seated && seat < shape_.seats; ++seat) {
      totals[fmt::format("seat/{}/mean_return", seat)] += running.earned[seat];
    }
    for (const std::string& task : running.vocabulary.tasks.all()) {
      totals["task/" + task] += static_cast<double>(running.tasks.count(task));
      totals["mean_tasks"] += static_cast<double>(running.tasks.count(task));
    }
  };
  const std::uint32_t unfinished = play(policy, first, episodes, first_end, false, mark);

  Metrics result = seated ? face_random_play(policy, first, episodes, deadline) : Metrics();
  result["steps"] += totals["mean_length"];
  result["episodes"] = played;
  for (const auto& [name, total] : totals) result[name] = total / played;
  const double variance = squares / played - std::pow(result["mean_return"], 2);
  result["return_deviation"] = std::sqrt(std::max(variance, 0.0));
  if (unfinished != 0) result["unfinished_episodes"] += unfinished;
  return result;
}

// To win is to earn more than every other seat.
Metrics Evaluation::face_random_play(const Policy& policy, Seed first, std::uint32_t episodes,
                                     Deadline deadline) {
  struct Tally {
    double games = 0;
    double earned = 0;
    double wins = 0;
  };
  std::map<std::uint32_t, Tally> tallies;
  Metrics result;
  const auto mark = [&](const RunningEpisode& running) {
    const double own = running.earned[*running.seat];
    Tally& tally = tallies[*running.seat];
    ++tally.games;
    tally.earned += own;
    tally.wins += std::ranges::count_if(running.earned, [&](double x) { return x >= own; }) == 1;
    result["steps"] += running.steps;
  };
  if (const auto cut = play(policy, first, episodes * shape_.seats, deadline, true, mark)) {
    result["unfinished_episodes"] = cut;
  }
  const auto seats = static_cast<double>(tallies.size());
  for (const auto& [seat, tally] : tallies) {
    result[fmt::format("seat/{}/return_against_random", seat)] = tally.earned / tally.games;
    result[fmt::format("seat/{}/wins_against_random", seat)] = tally.wins / tally.games;
    result["wins_against_random"] += tally.wins / tally.games / seats;
  }
  return result;
}

std::uint32_t Evaluation::play(const Policy& policy, Seed first, std::uint32_t episodes,
                               Deadline deadline, bool against_random, const Mark& mark) {
  Actor actor(compute_, policy, own_network_, shape_, first);
  const HostBuffers buffers(shape_);
  std::uint32_t begun = 0;
  std::uint32_t ended = 0;
  Hash luck = first;
  std::vector<bool> taken(running_.size());
  const Deadline start = Deadline::clock::now();
  const Deadline last_start = start + (deadline - start) / 2;
  do {
    if (begun != 0 && Deadline::clock::now() > last_start) episodes = begun;
    for (std::size_t i = 0; i < running_.size() && begun < episodes; ++i) {
      if (taken[i]) continue;
      taken[i] = true;
      running_[i].seat = against_random ? std::optional(begun % shape_.seats) : std::nullopt;
      running_[i].next = first + begun++;
    }
    pool_.run([&](std::uint32_t row) { advance(running_[row], *buffers, row); });
    actor.act(*buffers, /*steady=*/true);
    for (std::size_t i = 0; i < running_.size(); ++i) {
      const RunningEpisode& running = running_[i];
      if (running.playing && running.seat && running.seat != buffers->movers[i]) {
        move_at_random(*buffers, i, luck = mix(luck, 0));
      }
      if (!taken[i] || running.playing) continue;
      taken[i] = false;
      mark(running);
      ++ended;
    }
  } while (ended < episodes && Deadline::clock::now() < deadline);
  for (RunningEpisode& running : running_) {
    if (std::exchange(running.playing, false)) mark(running);
  }
  return begun - ended;
}

// A game with seats lists its actions, and an episode that goes on has a legal one.
void Evaluation::move_at_random(const BatchBuffers& buffers, std::size_t row, Hash luck) const {
  do {
    buffers.actions[row] = (luck = mix(luck, 1)) % shape_.actions;
  } while (buffers.legal[row * shape_.actions + buffers.actions[row]] == 0);
}

void Evaluation::advance(RunningEpisode& running, const BatchBuffers& buffers,
                         std::uint32_t row) const {
  const std::optional<Seed> seed = std::exchange(running.next, std::nullopt);
  if (!seed && !running.playing) return;
  OutcomeRows::Event event{.reset = seed.has_value()};
  try {
    if (seed) {
      running.earned.assign(shape_.seats, 0);
      running.steps = 0;
      running.tasks.clear();
      running.game->reset(*seed, running.outcome);
    } else {
      ++running.steps;
      step_row(*running.game, shape_, buffers, row, running.outcome);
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
  for (std::uint32_t seat = 0; seat < shape_.seats; ++seat) {
    running.earned[seat] += buffers.rewards[row * shape_.seats + seat];
  }
}

}  // namespace playprobe::ppo
