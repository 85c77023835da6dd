#include "playprobe/agents/ppo/exam.h"

#include <cmath>
#include <numeric>

namespace playprobe::ppo {

Exam::Exam(const Arena& arena, const TrainingOptions& options, Sense sense, std::uint32_t seats)
    : max_episode_steps_(options.max_episode_steps),
      seats_(seats),
      compute_(Device::kCpu, sense == Sense::kFrames ? options.threads : 1),
      pool_(std::min({options.threads, seats, arena.cheap_steps ? 4 : seats}), seats) {
  for (Seat& seat : seats_) {
    seat.game = arena.make_game(seat.vocabulary);
    seat.game->watch({.sense = sense, .details = false});
  }
  Seat& first = seats_.front();
  shape_ = first_shape(*first.game, first.vocabulary, first.outcome, seats);
  shape_.max_calls = 0;
}

std::vector<std::string> Exam::actions() const { return listed_actions(seats_.front().vocabulary); }

Metrics Exam::sit(const Policy& policy, Seed first, std::uint32_t episodes, Deadline deadline) {
  Actor actor(compute_, policy, shape_, first);
  const HostBuffers buffers(shape_);
  std::uint32_t begun = 0;
  std::uint32_t ended = 0;
  double squares = 0;
  Metrics totals{{"mean_return", 0}, {"mean_length", 0}};
  const auto mark = [&](Seat& seat) {
    squares += seat.earned * seat.earned;
    totals["mean_return"] += seat.earned;
    totals["mean_length"] += seat.steps;
    for (const std::string& task : seat.vocabulary.tasks.all()) {
      totals["task/" + task] += static_cast<double>(seat.tasks.count(task));
      totals["mean_tasks"] += static_cast<double>(seat.tasks.count(task));
    }
  };

  std::vector<bool> taken(seats_.size());
  const Deadline start = Deadline::clock::now();
  const Deadline last_start = start + (deadline - start) / 2;
  do {
    if (begun != 0 && Deadline::clock::now() > last_start) episodes = begun;
    for (std::size_t i = 0; i < seats_.size() && begun < episodes; ++i) {
      if (taken[i]) continue;
      taken[i] = true;
      seats_[i].next = first + begun++;
    }
    pool_.run([&](std::uint32_t row) { advance(seats_[row], *buffers, row); });
    actor.act(*buffers);
    for (std::size_t i = 0; i < seats_.size(); ++i) {
      if (!taken[i] || seats_[i].playing) continue;
      taken[i] = false;
      mark(seats_[i]);
      ++ended;
    }
  } while (ended < episodes && Deadline::clock::now() < deadline);
  for (Seat& seat : seats_) {
    if (std::exchange(seat.playing, false)) mark(seat);
  }

  Metrics result{{"steps", totals["mean_length"]}, {"episodes", begun}};
  for (const auto& [name, total] : totals) result[name] = total / begun;
  const double variance = squares / begun - std::pow(result["mean_return"], 2);
  result["return_deviation"] = std::sqrt(std::max(variance, 0.0));
  if (ended < begun) result["unfinished_episodes"] = begun - ended;
  return result;
}

void Exam::advance(Seat& seat, const BatchBuffers& buffers, std::uint32_t row) const {
  const std::optional<Seed> seed = std::exchange(seat.next, std::nullopt);
  if (!seed && !seat.playing) return;
  OutcomeRows::Event event{.reset = seed.has_value()};
  try {
    if (seed) {
      seat.earned = seat.steps = 0;
      seat.tasks.clear();
      seat.game->reset(*seed, seat.outcome);
    } else {
      ++seat.steps;
      seat.game->step(buffers.actions[row], seat.outcome);
    }
    const Vocabulary& vocabulary = seat.vocabulary;
    for (const std::string& task : vocabulary.tasks.all()) {
      const auto fact = vocabulary.facts.find(task);
      if (fact && seat.outcome.facts[*fact]) seat.tasks.insert(task);
    }
  } catch (const GameCrash&) {
    event.crashed = true;
  }
  event.cut_short = seat.steps >= max_episode_steps_;
  seat.playing = !seat.rows.write(seat.outcome, event, shape_, buffers, row);
  seat.earned += buffers.rewards[row];
}

}  // namespace playprobe::ppo
