#include "playprobe/verify/triage/comparer.h"

#include <algorithm>

namespace playprobe {
namespace {

constexpr double kReplaySeconds = 0.25;
constexpr std::uint64_t kFewestReplaySteps = 200;
constexpr std::uint64_t kMostReplaySteps = 200'000;
constexpr std::uint64_t kReplaysPerStepBudget = 40;
constexpr std::uint64_t kTurnsOfLag = 8;
constexpr std::size_t kBytesOfLag = std::size_t{48} << 20U;

std::map<Seed, std::string> resets_for(Hybrids& hybrids, const EditSet& undone,
                                       std::span<const Stretch> stretches) {
  std::map<Seed, std::string> resets;
  for (const Stretch& stretch : stretches) {
    const Seed seed = stretch.branch->seed;
    if (!hybrids.slow_resets() || !hybrids.snapshots() || resets.contains(seed)) continue;
    if (!hybrids.find_reset(undone, seed)) hybrids.play(undone, {.script = {seed, {}}});
    if (auto snapshot = hybrids.find_reset(undone, seed)) resets[seed] = *std::move(snapshot);
  }
  return resets;
}

}  // namespace

Replayed replay_on(WorkerPool* hybrid, std::span<const Stretch> stretches, ReplayRequest request) {
  request.recordings = recordings_of(stretches, request.mode != ReplayMode::kFirstDifference);
  // After one death the game is kept in a child process.
  for (int attempt = 0; hybrid != nullptr && attempt < 2; ++attempt) {
    try {
      Replayed replayed;
      hybrid->use(kNew, 0, [&](Worker& worker) { replayed = worker.replay(request); });
      return replayed;
    } catch (const WorkerDied&) {
      continue;
    } catch (const Error&) {
      break;
    }
  }
  return {.agreed = std::vector<std::uint8_t>(stretches.size()),
          .suspects = {{{}, {stretches.front().branch->seed, {}}, 1}}};
}

void Comparer::become(EditSet undone) {
  undone_ = std::move(undone);
  idle_.clear();
}

bool Comparer::lags() const {
  return backlog_.steps() > kTurnsOfLag * turn_steps_ * std::max(running_, 1U) ||
         backlog_.bytes() > kBytesOfLag;
}

bool Comparer::is_full() const { return backlog_.bytes() > 3 * kBytesOfLag; }

void Comparer::lend_worker() {
  if (idle_.empty()) return;
  hybrids_.give_back(undone_, std::move(idle_.back()));
  idle_.pop_back();
}

Task Comparer::replay(Handler handle, const std::function<bool(const Branch&)>& urgent) {
  if (options_.steps)
    turn_steps_ = std::max(*options_.steps / kReplaysPerStepBudget, kFewestReplaySteps);
  const ReplayRequest request{.mode = mode_,
                              .snapshots = hybrids_.snapshots(),
                              .seconds = options_.steps ? 0 : kReplaySeconds};
  const auto worker = std::make_shared<std::unique_ptr<WorkerPool>>();
  if (!idle_.empty()) {
    *worker = std::move(idle_.back());
    idle_.pop_back();
  }
  ++running_;
  return [=, this, handle = std::move(handle),
          stretches = backlog_.take(turn_steps_, urgent)]() -> Merge {
    ReplayRequest own = request;
    own.resets = resets_for(hybrids_, undone_, stretches);
    own.afresh = !*worker;
    if (own.afresh) *worker = hybrids_.take(undone_);
    const std::uint64_t tenure = *worker ? (*worker)->tenure(kNew, 0) : 0;

    const Replayed replayed = replay_on(worker->get(), stretches, own);
    return [=, this] {
      --running_;
      if (*worker && (*worker)->tenure(kNew, 0) > std::max<std::uint64_t>(tenure, 1))
        ++totals_.deaths;
      if (*worker) idle_.push_back(std::move(*worker));
      const std::size_t begun = replayed.agreed.size();
      std::uint64_t steps = 0;
      for (std::size_t i = 0; i < begun; ++i)
        steps += stretches[i].again ? 0 : stretches[i].branch->steps();
      totals_.steps += std::min(steps, replayed.compared);
      totals_.compared += replayed.compared;
      for (std::size_t i = stretches.size(); i-- > begun;) backlog_.push_front(stretches[i]);
      if (begun < stretches.size() || !backlog_.empty()) {
        turn_steps_ =
            std::clamp(begun < stretches.size() ? turn_steps_ * 3 / 4 : turn_steps_ * 3 / 2,
                       kFewestReplaySteps, kMostReplaySteps);
      }
      handle(std::span(stretches).first(begun), replayed);
    };
  };
}

}  // namespace playprobe
