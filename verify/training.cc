#include "playprobe/verify/training.h"

#include <spdlog/fmt/fmt.h>

#include <utility>

#include "playprobe/verify/determinism.h"
#include "playprobe/verify/suspects.h"
#include "playprobe/verify/team.h"

namespace playprobe {

TrainingResult train(Version version, const JobOptions& options, const Schooling& schooling,
                     Control& control, const std::function<void(const TrainingProgress&)>& report) {
  Team team({std::move(version)}, options);
  Regime& regime = team.regime(kNew);
  const Stopwatch vetting;
  if (schooling.replays) {
    control.phase = "checking that play repeats";
    Determinism(team).establish();
    team.dismiss();
  }
  // The worker forks a process for each instance, so it must not have played the game itself.
  regime.isolation = std::max(regime.isolation, Isolation::kChild);
  const double seconds = std::max(options.seconds - vetting.seconds(), options.seconds / 2);
  TrainRequest request{{options.setup, options.seed, seconds, options.steps, schooling.device,
                        options.jobs, options.max_episode_steps, schooling.data, schooling.version,
                        regime.snapshots}};
  Suspects suspects;
  TrainingProgress progress;
  while (progress.ending == TrainingProgress::Ending::kNotYet) {
    request.stop = control.stop;
    Lesson lesson;
    try {
      team.use(kNew, 0, [&](Worker& worker) { lesson = worker.train(request); });
    } catch (const WorkerDied& death) {
      throw Error(fmt::format("the trainer ended: {}. Its last checkpoint is kept\n{}",
                              death.fault.summary, death.fault.detail));
    }
    for (const Suspect& suspect : lesson.suspects) suspects.add(suspect);
    progress = std::move(lesson.progress);
    control.phase = progress.spent < 1 ? "training" : "evaluating";
    control.steps = progress.new_steps;
    control.spent = progress.spent;
    report(progress);
  }
  return {progress, suspects.all()};
}

}  // namespace playprobe
