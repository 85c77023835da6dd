#include "playprobe/verify/workers/reset_leaks.h"

#include <algorithm>

#include "playprobe/verify/oracles/mismatch.h"

namespace playprobe {
namespace {

constexpr double kOvertime = 3;
constexpr double kLongestTrial = 200;  // In steps.
constexpr std::size_t kMostResets = 2 * kResetsForRareLeak;
// Chance can make two clean plays agree, but hardly this many.
constexpr int kCleanPlays = 4;

}  // namespace

ResetTrials try_resets(WorkerPool& used, double seconds, double step_seconds,
                       const Control& control) {
  WorkerPool clean({used.version(kNew)}, used.options());
  clean.run_mode(kNew).isolation = Isolation::kEachEpisode;
  clean.play(kNew, {});
  // Half the time goes to steps, and each is played twice.
  const auto steps = static_cast<std::uint32_t>(
      std::clamp(seconds / (4 * kResetsForRareLeak * step_seconds), 1.0, kLongestTrial));
  const Stopwatch stopwatch;
  ResetTrials trials;
  const auto goes_on = [&] {
    const double for_enough = stopwatch.seconds() * kResetsForRareLeak /
                              static_cast<double>(std::max<std::size_t>(trials.episodes, 1));
    if (control.stop || trials.episodes == kMostResets) return false;
    if (trials.episodes >= kResetsForRareLeak && used.options().steps) return false;
    return stopwatch.seconds() < seconds ||
           (trials.episodes < kResetsForRareLeak && for_enough < kOvertime * seconds);
  };
  while (goes_on()) {
    const PlayRequest request{.script = {static_cast<Seed>(trials.episodes++), {}},
                              .random_steps = std::min(steps, used.options().max_episode_steps)};
    const Episode first = clean.play(kNew, request).episode;
    if (first.crash && first.crash->fatal) continue;
    const PlayRequest again{.script = script_of(first)};
    const auto found = mismatch(first, used.play(kNew, again).episode);
    if (!found) continue;
    for (int i = 1; i < kCleanPlays; ++i) {
      const auto varied = mismatch(first, clean.play_fresh(kNew, again).episode);
      if (!varied) continue;
      trials.unrepeatable = describe(*varied, first);
      trials.varying = varied->facts;
      return trials;
    }
    trials.leak = describe(*found, first);
    break;
  }
  return trials;
}

}  // namespace playprobe
