#include "playprobe/envs/step_replay.h"

#include <sys/time.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <unordered_set>

#include "playprobe/envs/bytes.h"
#include "playprobe/envs/descriptor.h"
#include "playprobe/instrumentation/stack_dump.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kPerSecond = 40'000;
// A trace is complete enough once it has gone without a new function for this many samples, and
// for as many as it took to find the last.
constexpr std::size_t kQuietSamples = 200;
constexpr std::chrono::milliseconds kMostTime(250);
constexpr itimerval kStalled{{0, 0}, {2, 0}};

std::vector<SampledStack> repeat(Game& game, Trail before, SampleTracer& tracer,
                                 const CodeMap& code) {
  const auto deadline = std::chrono::steady_clock::now() + kMostTime;
  const ActionId action = before.actions.back();
  before.actions.pop_back();
  Outcome outcome;
  game.watch({.details = false});
  before.follow(game, outcome);
  if (auto snapshot = game.snapshot()) before.start(*snapshot);
  tracer.set_rate(kPerSecond);

  std::vector<SampledStack> stacks;
  std::unordered_set<CallPathId> paths;
  std::unordered_set<FunctionId> functions;
  std::size_t samples = 0;
  std::size_t last_news = 0;
  do {
    before.follow(game, outcome);
    game.step(action, outcome);
    for (std::size_t i = 0; i < tracer.stacks().size(); ++i) {
      ++samples;
      CallPathId path = outcome.trace.calls[i];
      if (!paths.insert(path).second) continue;
      stacks.push_back(tracer.stacks()[i]);
      for (; path != kNoCaller; path = code.call_paths()[path].caller) {
        if (functions.insert(code.call_paths()[path].function).second) last_news = samples;
      }
    }
  } while (samples - last_news < std::max(kQuietSamples, last_news) &&
           std::chrono::steady_clock::now() < deadline);
  return stacks;
}

[[noreturn]] void run_child(int answer, const auto& work) {
  stop_dumping_stack();
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere.number(), output);
  std::signal(SIGALRM, SIG_DFL);
  setitimer(ITIMER_REAL, &kStalled, nullptr);
  try {
    const std::string bytes = to_bytes(work());
    for (std::string_view rest = bytes; !rest.empty();) {
      const ssize_t sent = write(answer, rest.data(), rest.size());
      if (sent < 0) _exit(1);
      rest.remove_prefix(static_cast<std::size_t>(sent));
    }
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

std::optional<std::vector<SampledStack>> sample_by_replay(Game& game, const Trail& trail,
                                                          SampleTracer& tracer,
                                                          const CodeMap& code) {
  Pipe pipe;
  const pid_t child = fork();
  if (child < 0) return std::nullopt;
  if (child == 0) {
    run_child(pipe.write_end.number(), [&] { return repeat(game, trail, tracer, code); });
  }
  pipe.write_end = {};
  std::string bytes;
  std::array<char, 16384> piece{};
  for (ssize_t got = 0; (got = read(pipe.read_end.number(), piece.data(), piece.size())) > 0;) {
    bytes.append(piece.data(), static_cast<std::size_t>(got));
  }
  int status = -1;
  waitpid(child, &status, 0);
  if (status != 0) return std::nullopt;
  std::vector<SampledStack> stacks;
  from_bytes(std::move(bytes), stacks);
  return stacks;
}

}  // namespace playprobe
