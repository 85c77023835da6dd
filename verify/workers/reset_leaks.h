// Looks for state that outlives a reset only now and then, by playing many short episodes.
#pragma once

#include "playprobe/verify/workers/repeatability.h"

namespace playprobe {

// This many show a leak on 2% of resets 99 times in 100.
inline constexpr std::size_t kResetsForRareLeak = 230;

struct ResetTrials {
  std::size_t episodes = 0;
  std::optional<std::string> leak;
  std::optional<std::string> unrepeatable;
  std::set<std::string> varying;
};

// Plays each episode in a process that has played the others, and in one that has played nothing.
// It takes `seconds`, or up to three times as long if that gets it to kResetsForRareLeak.
ResetTrials try_resets(WorkerPool& used, double seconds, double step_seconds,
                       const Control& control);

}  // namespace playprobe
