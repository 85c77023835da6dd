// The worker proper: a game and the search that plays it, in this process.
#pragma once

#include <functional>
#include <memory>

#include "playprobe/envs/core/journal.h"
#include "playprobe/verify/workers/host.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

// `load` is called by `start`. The journal, if any, is kept while the game runs in this process.
std::unique_ptr<Worker> make_local_worker(std::function<Host()> load, Journal* journal = nullptr);

}  // namespace playprobe
