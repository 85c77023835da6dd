// A child process that runs a game, watched for death, silence and appetite.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "playprobe/envs/core/fault.h"
#include "playprobe/runtime/channel.h"

namespace playprobe {

// In a worker, the file that its standard error goes to.
inline constexpr const char* kOwnLog = "/proc/self/fd/2";

// The memory that a process may hold.
struct MemoryLimits {
  static constexpr std::uint64_t kAny = ~std::uint64_t{0};

  std::uint64_t own_mb = kAny;
  std::uint64_t descendants_mb = kAny;  // For all of them together.
};

class Process {
 public:
  // If the process leads a group, all of the group ends with it. `log` is its standard error.
  Process(pid_t id, Channel channel, std::filesystem::path log);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Sends a message and waits for the answer, asking `overdue` now and then whether that is still
  // worth it. Throws a fatal GameCrash if the process ends, is overdue or outgrows its memory.
  std::string ask(std::string_view message, const std::function<bool()>& overdue,
                  MemoryLimits memory_limits);

 private:
  bool exited() const;
  void weigh(MemoryLimits memory_limits);
  int end(int signal);

  pid_t id_;
  Channel channel_;
  std::filesystem::path log_;
  std::chrono::steady_clock::time_point weighed_;
};

}  // namespace playprobe
