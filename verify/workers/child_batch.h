// A batch of a game that may die or hang, in which each thread's instances share one child process.
// That is several times faster than a process each, whose every step starts with a cold cache.
#pragma once

#include "playprobe/envs/batch/batch.h"
#include "playprobe/verify/oracles/suspects.h"
#include "playprobe/verify/workers/host.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

struct BatchHost {
  Host host;
  Limits limits;
  GameFactory make_inside;  // In the process that calls it.
  GameFactory make_apart;   // With a process of its own.
  // The first is called in a child, and the second here with what that gave, from any thread.
  std::function<std::vector<Suspect>()> take_suspects;
  std::function<void(std::vector<Suspect>)> add_suspects;
};

// Instances are made apart if a trial shows that they disturb each other, and also once their child
// has died. Its episodes are then played again on a game apart, so that the fault is not lost.
std::unique_ptr<Batch> make_child_batch(BatchHost host, const BatchOptions& options);

}  // namespace playprobe
