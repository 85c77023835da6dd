// A driver for play that is only counted or weighed, so the game need not be traced.
#pragma once

#include "playprobe/envs/core/driver.h"

namespace playprobe {

class UntracedDriver : public Driver {
 public:
  // It is `exhausted` after so many seconds, unless that is 0.
  UntracedDriver(Game& game, Vocabulary& vocabulary, const DriverOptions& options, double seconds)
      : Driver(game, vocabulary, options) {
    watch({.details = false});
    if (seconds <= 0) return;
    const std::chrono::duration<double> time(seconds);
    set_limit(~std::uint64_t{0}, Clock::now() + std::chrono::duration_cast<Clock::duration>(time));
  }
  UntracedDriver(const UntracedDriver&) = delete;
  UntracedDriver& operator=(const UntracedDriver&) = delete;

  // Before other play of the same game.
  void trace_again() { watch({}); }
};

}  // namespace playprobe
