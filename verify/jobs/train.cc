#include "playprobe/verify/jobs/train.h"

#include <spdlog/fmt/fmt.h>

#include <utility>

#include "playprobe/verify/oracles/suspects.h"
#include "playprobe/verify/workers/determinism.h"
#include "playprobe/verify/workers/worker_pool.h"

namespace playprobe {

TrainingResult train(Version version, const JobOptions& options, const TrainResult& result,
                     Control& control, const std::function<void(const TrainingProgress&)>& report) {
  WorkerPool pool({std::move(version)}, options);
  RunMode& run_mode = pool.run_mode(kNew);
  const Stopwatch repeatability;
  if (result.replays) {
    control.phase = "checking that play repeats";
    Determinism(pool).establish();
    pool.dismiss();
  }
  // The worker forks a process for each instance, so it must not have played the game itself.
  run_mode.isolation = std::max(run_mode.isolation, Isolation::kChild);
  const double seconds = std::max(options.seconds - repeatability.seconds(), options.seconds / 2);
  TrainRequest request{{options.setup, options.seed, seconds, options.steps, result.device,
                        options.jobs, options.max_episode_steps, result.data, result.version,
                        run_mode.snapshots}};
  Suspects suspects;
  TrainingProgress progress;
  while (progress.ending == TrainingProgress::Ending::kNotYet) {
    request.stop = control.stop;
    TrainUpdate update;
    try {
      pool.use(kNew, 0, [&](Worker& worker) { update = worker.train(request); });
    } catch (const WorkerDied& death) {
      throw Error(fmt::format("the trainer ended: {}. Its last checkpoint is kept\n{}",
                              death.fault.summary, death.fault.detail));
    }
    for (const Suspect& suspect : update.suspects) suspects.add(suspect);
    progress = std::move(update.progress);
    control.phase = progress.spent < 1 ? "training" : "evaluating";
    control.steps = progress.new_steps;
    control.spent = progress.spent;
    report(progress);
  }
  return {progress, suspects.all()};
}

}  // namespace playprobe
