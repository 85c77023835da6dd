// Measures kitchen under random play, for kitchen_speed.py. For each line of standard input that
// names a setup, it plays that setup for a moment and prints steps, CPU seconds and wall seconds.
#include <chrono>
#include <cstring>
#include <ctime>
#include <functional>
#include <future>
#include <iostream>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "playprobe/envs/registry.h"

namespace playprobe {
namespace {

// The last version has the most rules; without its bugs, no episode is cut short by a crash.
constexpr const char* kVersion = "4-clean";
constexpr std::uint32_t kInstances = 16384;
// Far more choices than a branch predictor can learn by heart.
constexpr std::size_t kChoices = std::size_t{1} << 20U;

// Plays a little, and says how many steps that was.
using Burst = std::function<std::uint64_t()>;

std::vector<std::uint32_t> random_choices(std::uint32_t highest) {
  std::mt19937 random(1);
  std::uniform_int_distribution<std::uint32_t> choose(0, highest);
  std::vector<std::uint32_t> choices(kChoices);
  for (std::uint32_t& choice : choices) choice = choose(random);
  return choices;
}

Burst batch_burst(std::uint32_t threads, bool tracing) {
  const std::shared_ptr<Batch> batch =
      builtin_batch("kitchen:keys", kVersion, {kInstances, threads, tracing});
  batch->reset(1);
  return [batch, keys = random_choices(batch->shape().actions - 1),
          random = std::minstd_rand(1)]() mutable -> std::uint64_t {
    constexpr std::uint32_t kSteps = 50;
    for (std::uint32_t step = 0; step < kSteps; ++step) {
      std::memcpy(batch->buffers().actions, &keys[random() % (kChoices - kInstances)],
                  kInstances * sizeof(std::uint32_t));
      batch->step();
    }
    return kSteps * kInstances;
  };
}

// What the machine allows two threads: they share nothing and never wait for each other's steps.
Burst two_batches_burst() {
  return [mine = batch_burst(1, true), theirs = batch_burst(1, true)] {
    std::future<std::uint64_t> other = std::async(std::launch::async, std::cref(theirs));
    const std::uint64_t steps = mine();
    return steps + other.get();
  };
}

class GameBurst {
 public:
  explicit GameBurst(const char* name) : game_(builtin_game(name, kVersion)(vocabulary_)) {
    game_->reset(seed_, outcome_);
  }

  std::uint64_t play() {
    constexpr std::uint32_t kSteps = 4096;
    for (std::uint32_t step = 0; step < kSteps; ++step) {
      if (outcome_.over()) game_->reset(++seed_, outcome_);
      const std::uint32_t choice = choices_[next_++ % kChoices];
      game_->step(outcome_.all_legal ? choice % vocabulary_.listed_actions
                                     : outcome_.legal[choice % outcome_.legal.size()],
                  outcome_);
    }
    return kSteps;
  }

 private:
  Vocabulary vocabulary_;
  std::unique_ptr<Game> game_;
  Outcome outcome_;
  std::vector<std::uint32_t> choices_ = random_choices(1U << 30U);
  std::size_t next_ = 0;
  Seed seed_ = 0;
};

Burst game_burst(const char* name) {
  return [game = std::make_shared<GameBurst>(name)] { return game->play(); };
}

void measure(const Burst& burst, double seconds) {
  using Clock = std::chrono::steady_clock;
  burst();  // Another setup has had the caches since the last time.
  const std::clock_t cpu_start = std::clock();
  const Clock::time_point start = Clock::now();
  std::uint64_t steps = 0;
  double wall = 0;
  while (wall < seconds) {
    steps += burst();
    wall = std::chrono::duration<double>(Clock::now() - start).count();
  }
  const double cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  std::cout << steps << ' ' << cpu << ' ' << wall << '\n' << std::flush;
}

}  // namespace
}  // namespace playprobe

int main() {
  using playprobe::batch_burst;
  using playprobe::game_burst;
  const std::map<std::string, playprobe::Burst> setups = {
      {"batch", batch_burst(1, true)},
      {"batch_untraced", batch_burst(1, false)},
      {"batch_two_threads", batch_burst(2, true)},
      {"two_batches", playprobe::two_batches_burst()},
      {"game_keys", game_burst("kitchen:keys")},
      {"game_commands", game_burst("kitchen")},
  };
  std::string name;
  double seconds = 0;
  while (std::cin >> name >> seconds) playprobe::measure(setups.at(name), seconds);
}
