// The job that trains an agent. The trainer runs in a worker, beside the game.
#pragma once

#include <functional>
#include <vector>

#include "playprobe/verify/job.h"

namespace playprobe {

struct TrainingResult {
  TrainingProgress progress;
  std::vector<Suspect> suspects;  // Faults met on the way, for a `hunt` to confirm.
};

// `report` hears of the progress a few times a second.
TrainingResult train(Version version, const JobOptions& options, Device device, Control& control,
                     const std::function<void(const TrainingProgress&)>& report);

}  // namespace playprobe
