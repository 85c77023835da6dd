#include "playprobe/verify/jobs/explore.h"

#include <limits>

#include "playprobe/verify/jobs/softlocks.h"

namespace playprobe {
namespace {

// Shares of a budget of seconds. Search pauses once to judge the faults in hand, so that a game
// which does not repeat is found out in time, and leaves a little for those found since.
constexpr double kFirstPause = 0.5;
constexpr double kLastPause = 0.92;

}  // namespace

void ExploreJob::work(bool only_search) {
  if (options_.measuring) rounds_.play(0);  // Which loads the agent, off its clock.
  if (only_search) return search(1);
  for (const double share : {kFirstPause, kLastPause, 1.0}) {
    search(share);
    judge_faults();
  }
}

void ExploreJob::search(double share) {
  while (!searched(share * (1 - softlock_share(evidence_) - share_for_saves())) ||
         (result_.timeline.empty() && !control_.stop)) {
    control_.phase = "searching";
    const Stopwatch round;
    rounds_.play(options_.steps ? *options_.steps - evidence_.steps
                                : std::numeric_limits<std::uint32_t>::max());
    note_progress(round.seconds());
  }
}

void ExploreJob::interpret() {
  consult_oracles(softlock_share(evidence_) * options_.seconds);
  test_saves();
}

}  // namespace playprobe
