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
    judge();
  }
}

void ExploreJob::search(double share) {
  while (!searched(share * (1 - softlock_share(evidence_))) ||
         (result_.timeline.empty() && !control_.stop)) {
    control_.phase = "searching";
    const Stopwatch round;
    rounds_.play(options_.steps ? *options_.steps - evidence_.steps
                                : std::numeric_limits<std::uint32_t>::max());
    note_progress(round.seconds());
  }
}

void ExploreJob::interpret() { consult_oracles(softlock_share(evidence_) * options_.seconds); }

void ExploreJob::judge() {
  constexpr int kMaxPasses =
      4;  // Setting a suspect aside brings the next of its group to the front.
  enter("shrinking and confirming");
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    review_.line_up();
    run_tasks(options_.jobs, budget_.by_steps(), [&] { return review_.judge(); });
    if (!review_.has_doubts()) return;
    settle_doubts(review_.take_doubts());
  }
}

}  // namespace playprobe
