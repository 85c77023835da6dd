// Plays every version of every built-in game at random, for the sanitizers to watch:
//   cmake --preset asan && cmake --build --preset asan -t bench_soak
//   build/asan/benchmarks/bench_soak [GAME...]
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "playprobe/envs/registry.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kBatchSize = 500;
constexpr std::uint32_t kKeyPresses = 10'000'000;
constexpr std::uint32_t kCommands = 30'000;  // These get far deeper, and are many presses each.

void press_keys(const std::string& game, const std::string& version) {
  const auto batch = builtin_batch(game + ":keys", version, {.size = kBatchSize});
  batch->reset(0);
  for (std::uint32_t step = 0; step < kKeyPresses / kBatchSize; ++step) {
    batch->draw_actions(step);
    batch->step();
    batch->frame(step % kBatchSize);
  }
}

// Returns the steps on which it crashed or an invariant did not hold.
int give_commands(const std::string& name, const std::string& version) {
  Vocabulary vocabulary;
  const auto game = builtin_game(name, version)(vocabulary);
  std::mt19937 random(1);
  Outcome outcome;
  int faults = 0;
  game->reset(0, outcome);
  for (std::uint32_t step = 0; step < kCommands; ++step) {
    try {
      game->step(outcome.legal[random() % outcome.legal.size()], outcome);
      faults += int{!outcome.broken.empty()};
      if (outcome.over()) game->reset(random(), outcome);
    } catch (const GameCrash&) {
      ++faults;
      game->reset(random(), outcome);
    }
  }
  return faults;
}

}  // namespace
}  // namespace playprobe

int main(int count, char** arguments) {
  using namespace playprobe;
  bool sound = true;
  for (const std::string& game :
       count > 1 ? std::vector<std::string>(arguments + 1, arguments + count) : builtin_names()) {
    if (game.ends_with(":keys")) continue;
    for (const std::string& number : builtin_versions(game)) {
      for (const std::string& version : {number, number + "-clean"}) {
        press_keys(game, version);
        const int faults = give_commands(game, version);
        sound &= version == number || faults == 0;
        std::cout << game << ' ' << version << ": " << kKeyPresses << " key presses, " << kCommands
                  << " commands, of which " << faults << " showed a fault" << '\n'
                  << std::flush;
      }
    }
  }
  return sound ? 0 : 1;
}
