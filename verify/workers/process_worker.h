// A worker in a process of its own: both ends of the line to it.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "playprobe/envs/core/journal.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

// How to start a program that calls `serve`.
struct Launch {
  std::vector<std::string> arguments;
  std::vector<std::string> environment;  // NAME=value
  std::filesystem::path folder;
  std::filesystem::path log;              // Gets its standard error. Its output is thrown away.
  std::function<void()> discard = [] {};  // Called once it has ended.
};

// The process, and any it starts, ends with the worker, or with this process however that ends.
// Calls throw Aborted soon after `abort` is set.
std::unique_ptr<Worker> make_process_worker(const Launch& launch, const std::atomic<bool>& abort);

// Answers the process that launched this one, until that hangs up. Then ends this process and its
// group.
void serve(const std::function<std::unique_ptr<Worker>(Journal*)>& make_worker);

}  // namespace playprobe
