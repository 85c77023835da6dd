// The job that trains an agent. The trainer runs in a worker, beside the game.
#pragma once

#include <functional>
#include <vector>

#include "playprobe/verify/workers/job_options.h"

namespace playprobe {

struct TrainingResult {
  TrainingProgress progress;
  std::vector<Suspect> suspects;  // Faults met on the way, for `explore` to confirm.
};

struct TrainResult {
  Device device = Device::kCpu;
  bool replays = false;  // The agent replays what it has played, so play has to repeat.
  std::vector<std::string> data;
  std::string version;
};

// `report` hears of the progress now and then.
TrainingResult train(Version version, const JobOptions& options, const TrainResult& result,
                     Control& control, const std::function<void(const TrainingProgress&)>& report);

}  // namespace playprobe
