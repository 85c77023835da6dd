// Notes the faults of games that a trainer plays.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "playprobe/envs/game.h"
#include "playprobe/verify/suspects.h"

namespace playprobe {

class Onlooker {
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
