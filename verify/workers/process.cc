#include "playprobe/verify/workers/process.h"

#include <poll.h>
#include <spdlog/fmt/fmt.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "playprobe/envs/external/crash_report.h"
#include "playprobe/runtime/memory.h"

namespace playprobe {
namespace {

constexpr int kWatchMilliseconds = 20;
// Few megabytes can be filled in this time, so the step that crosses a limit is the one blamed.
constexpr std::chrono::milliseconds kBetweenWeighings{5};

}  // namespace

Process::Process(pid_t id, Channel channel, std::filesystem::path log)
    : id_(id), channel_(std::move(channel)), log_(std::move(log)) {}

Process::~Process() {
  if (id_ > 0) end(SIGKILL);
}

std::string Process::ask(std::string_view message, const std::function<bool()>& overdue,
                         MemoryLimits memory_limits) {
  channel_.send(message);
  pollfd watch{channel_.number(), POLLIN, 0};
  // A process that the game started may hold the channel open after the game has gone.
  while (poll(&watch, 1, kWatchMilliseconds) <= 0 && !exited()) {
    weigh(memory_limits);
    if (overdue()) {
      end(SIGABRT);
      throw GameCrash(fault_in_log(log_, Ending::kOverdue, "Hangs"));
    }
  }
  if (poll(&watch, 1, 0) > 0) {
    if (auto answer = channel_.receive()) {
      if (std::chrono::steady_clock::now() - weighed_ > kBetweenWeighings) weigh(memory_limits);
      return *std::move(answer);
    }
  }
  throw GameCrash(fault_in_log(log_, Ending::kDied, describe_exit(end(0))));
}

// Leaves the process unreaped, so that its id cannot pass to another before `end` uses it.
bool Process::exited() const {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

void Process::weigh(MemoryLimits memory_limits) {
  weighed_ = std::chrono::steady_clock::now();
  const auto others =
      memory_limits.descendants_mb == MemoryLimits::kAny ? std::vector<pid_t>() : descendants(id_);
  const bool itself = resident_mb(id_) > memory_limits.own_mb;
  if (!itself && !outgrown(others, memory_limits.descendants_mb)) return;
  end(SIGABRT);
  for (const pid_t other : others) kill(other, SIGKILL);  // Some may have left its group.
  const std::uint64_t limit = itself ? memory_limits.own_mb : memory_limits.descendants_mb;
  throw GameCrash(
      fault_in_log(log_, Ending::kOutgrown, fmt::format("Used over {} MB of memory", limit)));
}

// Gives the process a moment to act on `signal` and say where it was, then makes sure.
int Process::end(int signal) {
  constexpr int kGraceMilliseconds = 500;
  kill(id_, signal);
  for (int waited = 0; signal != SIGKILL && waited < kGraceMilliseconds && !exited(); ++waited) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill(getpgid(id_) == id_ ? -id_ : id_, SIGKILL);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = 0;
  return status;
}

}  // namespace playprobe
