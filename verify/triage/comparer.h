// Has one hybrid replay the new version's play, on as many workers as it is given tasks.
#pragma once

#include <memory>

#include "playprobe/verify/search/backlog.h"
#include "playprobe/verify/search/scheduler.h"
#include "playprobe/verify/triage/hybrids.h"

namespace playprobe {

// What replays have come to.
struct ReplayTotals {
  std::uint64_t steps = 0;     // Played for the first time by a hybrid.
  std::uint64_t compared = 0;  // Of all replays.
  std::uint64_t deaths = 0;
};

// Plays `stretches` once, outliving a death. A hybrid that cannot be played differs at the start.
Replayed replay_on(WorkerPool* hybrid, std::span<const Stretch> stretches, ReplayRequest request);

class Comparer {
 public:
  // Gets the stretches that were begun, in the order of `Replayed::agreed`.
  using Handler = std::function<void(std::span<const Stretch>, const Replayed&)>;

  Comparer(Hybrids& hybrids, const JobOptions& options, ReplayTotals& totals, EditSet undone,
           ReplayMode mode)
      : hybrids_(hybrids),
        options_(options),
        totals_(totals),
        undone_(std::move(undone)),
        mode_(mode) {}

  const EditSet& undone() const { return undone_; }
  // Only while it is not `running`.
  void become(EditSet undone);
  // Lets experiments have a worker, which has its resets at hand.
  void lend_worker();
  Backlog& backlog() { return backlog_; }
  const Backlog& backlog() const { return backlog_; }
  std::uint32_t running() const { return running_; }
  // Whether there is more waiting than its workers get through in a few turns.
  bool lags() const;
  // Whether no more may wait.
  bool is_full() const;

  // The backlog must not be empty.
  Task replay(Handler handle, const std::function<bool(const Branch&)>& urgent = {});

 private:
  Hybrids& hybrids_;
  const JobOptions& options_;
  ReplayTotals& totals_;
  EditSet undone_;
  ReplayMode mode_;
  Backlog backlog_;
  std::vector<std::unique_ptr<WorkerPool>> idle_;  // They hold the states that they have been to.
  std::uint32_t running_ = 0;
  std::uint64_t turn_steps_ = 400;
};

}  // namespace playprobe
