// Notes the faults of games that are played without a Driver, as a trainer plays them.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "playprobe/envs/game.h"
#include "playprobe/verify/suspects.h"

namespace playprobe {

class Witness {
 public:
  // The same game, watched. It may be played on any thread, and only from resets.
  std::unique_ptr<Game> watch(std::unique_ptr<Game> game, const Vocabulary& vocabulary);
  std::vector<Suspect> take_news();

 private:
  class Watched;

  std::mutex mutex_;
  Suspects suspects_;
};

}  // namespace playprobe
