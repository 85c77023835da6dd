#include "playprobe/verify/search/weighing.h"

#include <malloc.h>
#include <unistd.h>

#include <bit>

#include "playprobe/agents/core/playing.h"
#include "playprobe/runtime/memory.h"
#include "playprobe/verify/search/untraced.h"

namespace playprobe {
namespace {

double megabytes_held() {
  std::uint64_t kilobytes = resident_kb(getpid());
  for (const pid_t child : descendants(getpid())) kilobytes += resident_kb(child);
  return static_cast<double>(kilobytes) / 1024;
}

}  // namespace

Weights weigh(Game& game, Vocabulary& vocabulary, const WorkerOptions& options, Journal* journal,
              const WeighRequest& request) {
  UntracedDriver driver(game, vocabulary, {options.max_episode_steps, false, 0, journal},
                        request.seconds);
  Random random(request.seed);
  Seed seed = request.seed;
  driver.go_to(Route(seed));
  malloc_trim(0);  // Or the game could grow unseen, into what earlier play has freed.
  const double start = megabytes_held();
  // Past this, growth is plain, and the worker is not to be killed for it.
  const double enough = static_cast<double>(options.limits.memory_mb) / 8;
  Weights weights;
  for (std::uint64_t step = 1; step <= request.steps && !driver.exhausted(); ++step) {
    if (!driver.alive()) driver.go_to(Route(++seed));
    if (driver.alive()) driver.step(*any_legal_action(driver, random));
    if (driver.crash() && driver.crash()->fatal) break;
    if (!std::has_single_bit(step)) continue;
    weights.push_back(megabytes_held() - start);
    if (weights.back() > enough) break;
  }
  driver.trace_again();
  return weights;
}

}  // namespace playprobe
