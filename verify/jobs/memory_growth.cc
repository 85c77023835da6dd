#include "playprobe/verify/jobs/memory_growth.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/verify/triage/faults.h"

namespace playprobe {
namespace {

// Allocators and collectors take memory from the system a few megabytes at a time.
constexpr double kLeastMegabytes = 8;
constexpr double kTimesMore = 4;
// What is loaded once makes one jump. A leak adds twice as much each time that play is doubled.
constexpr std::size_t kDoublings = 3;
constexpr double kLeastRise = 1.3;

// The last place by which it had grown so for that many doublings.
std::optional<std::size_t> end_of_growth(const Weights& weights) {
  for (std::size_t end = weights.size(); end-- > kDoublings;) {
    const auto added = [&](std::size_t place) { return weights[place] - weights[place - 1]; };
    bool rises = added(end + 1 - kDoublings) > 0;
    for (std::size_t place = end + 2 - kDoublings; place <= end; ++place)
      rises = rises && added(place) >= kLeastRise * added(place - 1);
    if (rises && weights[end] - weights[end - kDoublings] >= kLeastMegabytes) return end;
  }
  return std::nullopt;
}

// In a process of its own, which has no freed memory to grow into.
Weights weigh_afresh(Hybrids& hybrids, const EditSet& undone, const WeighRequest& request) {
  Weights weights;
  const std::unique_ptr<WorkerPool> hybrid = hybrids.take(undone);
  if (!hybrid) return weights;
  hybrid->dismiss();
  try {
    hybrid->use_surely(kNew, [&](Worker& worker) { weights = worker.weigh(request); });
  } catch (const Error&) {
    weights.clear();  // Some edits do not run apart.
  }
  return weights;
}

}  // namespace

OracleResult find_memory_growth(const TriageContext& context, WorkerPool& pool,
                                const Portion& portion) {
  constexpr std::uint64_t kLeastSteps = 128;
  Hybrids& hybrids = context.hybrids;
  WeighRequest request{static_cast<Seed>(pool.options().seed),
                       portion.steps > 0 ? std::max(portion.steps, kLeastSteps) : ~std::uint64_t{0},
                       portion.seconds};
  Weights screened;
  pool.use_surely(kNew, [&](Worker& worker) { screened = worker.weigh(request); });
  const auto suspected = end_of_growth(screened);
  if (!suspected) return {};

  request = {request.seed, std::uint64_t{1} << *suspected};
  const Weights is = weigh_afresh(hybrids, {}, request);
  const auto end = end_of_growth(is);
  if (!end) return {};
  request.steps = std::uint64_t{1} << *end;
  const auto is_lean = [&](const Weights& own) {
    return own.size() > *end && kTimesMore * own[*end] <= is[*end];
  };
  const Weights was = weigh_afresh(hybrids, hybrids.old(), request);
  if (!is_lean(was)) return {};

  Finding finding{.id = short_id(hash_text("memory")), .kind = "slowdown"};
  finding.script.seed = request.seed;
  finding.cost = {{std::max(was[*end], 0.0), is[*end]}, request.steps};
  finding.summary = fmt::format("Memory grows by {:.0f} MB in {} steps, and grew by {:.0f}",
                                is[*end], request.steps, finding.cost->amount[kOld]);
  finding.detail = "That is in random play, through as many episodes as it takes.\n";
  const PlayRequest sample{.script = finding.script, .random_steps = kLeastSteps};
  finding.edits =
      blame(context, script_of(hybrids.play({}, sample).episode),
            [&](const EditSet& undone) { return is_lean(weigh_afresh(hybrids, undone, request)); });
  return {{std::move(finding)}, {}};
}

double growth_in(Version version, const WeighRequest& request, const JobOptions& options) {
  WorkerPool pool({std::move(version)}, options);
  Weights weights;
  pool.use_surely(kNew, [&](Worker& worker) { weights = worker.weigh(request); });
  return weights.empty() ? 0 : weights.back();
}

}  // namespace playprobe
