// Runs a job's tasks on several threads, while the job's own state is only ever touched by one.
#pragma once

#include <cstdint>
#include <functional>

namespace playprobe {

// A task works on what it was given, and returns what is to be done with its result.
using Merge = std::function<void()>;
using Task = std::function<Merge()>;

// Until `next` has no task and none is running. No two calls of `next` or a Merge overlap.
// `in_step` runs tasks in batches and merges them in order, so that nothing depends on the clock.
void run_tasks(std::uint32_t threads, bool in_step, const std::function<Task()>& next);

}  // namespace playprobe
