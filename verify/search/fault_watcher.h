// Notes the faults of games that a trainer plays.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "playprobe/envs/core/game.h"
#include "playprobe/verify/oracles/suspects.h"

namespace playprobe {

class FaultWatcher {
 public:
  // The same game, watched. It may be played on any thread.
  std::unique_ptr<Game> watch(std::unique_ptr<Game> game, const Vocabulary& vocabulary);
  std::vector<Suspect> take_news();

 private:
  class Watched;

  std::mutex mutex_;
  Suspects suspects_;
};

}  // namespace playprobe
