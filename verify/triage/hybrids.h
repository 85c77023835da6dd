// Plays scripts on any hybrid of an update, from any thread. It keeps the workers used last.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "playprobe/verify/oracles/suspects.h"
#include "playprobe/verify/triage/update.h"
#include "playprobe/verify/workers/worker_pool.h"

namespace playprobe {

// A hybrid is named by the edits that it undoes: none for the new version, `old()` for the old.
class Hybrids {
 public:
  // `pool` has the two versions, or with one version, that one and `update` is empty.
  Hybrids(WorkerPool& pool, const Update& update) : pool_(pool), update_(update) {}

  const Update& update() const { return update_; }
  EditSet old() const { return {update_.rest()}; }
  bool comparing() const { return pool_.comparing(); }

  // Takes over the pool's run modes and masks. Not while any play is going on.
  void restart(std::vector<std::string> new_actions, bool slow_resets);
  // Then a fresh process, or another seed, costs as much as thousands of steps.
  bool slow_resets() const { return slow_resets_; }
  bool snapshots() const { return run_mode_.snapshots; }
  const std::vector<std::string>& new_actions() const { return options_.recorded_actions; }
  const std::set<std::string>& lone_actions() const { return options_.lone_actions; }
  // Says that these edits ran in a reset of the new version.
  void note_at_reset(const EditSet& edits);
  // Those of `edits` that may decide what a reset gives: they ran in one, or no trace could tell.
  EditSet acting_at_reset(const EditSet& edits) const;
  // Where resets are slow, hybrids that differ in no such edit share one snapshot of each.
  void add_reset(const EditSet& undone, Seed seed, std::string snapshot);
  std::optional<std::string> find_reset(const EditSet& undone, Seed seed) const;
  // Has all later play survive this fault cheaply, if it ends its process.
  void expect(const Fault& fault, const Script& script);

  // A hybrid that does not build or load gives an episode that is `broken`.
  Played play(const EditSet& undone, PlayRequest request);
  Played play_fresh(const EditSet& undone, const PlayRequest& request);
  // The script's last step, so many times, from the state that the new version is in before it.
  // Nothing if that cannot be saved, or the hybrid does not take the step from there.
  std::optional<Played> play_last_step(const EditSet& undone, const Script& script,
                                       std::size_t times = 1, bool detailed = false);
  // Whether a script gives the same again: in a fresh process unless that is dear, and in a used
  // one.
  bool repeats(const EditSet& undone, const Episode& episode);
  std::set<std::string> actions(const EditSet& undone);

  // Runs `work` on a worker of that hybrid, once more if it dies. False if the hybrid does not
  // build. An Error is passed on.
  bool with_worker(const EditSet& undone, const std::function<void(Worker&)>& work);
  // A worker of that hybrid for the caller alone, as a pool of one. Null if it does not build.
  std::unique_ptr<WorkerPool> take(const EditSet& undone);
  void give_back(const EditSet& undone, std::unique_ptr<WorkerPool> hybrid);

  // Those that experiments have met in the new version since the last call.
  std::vector<Suspect> take_crashes();
  std::size_t count() const;  // Of those made, besides the two versions.
  // For how long at least one build has been running.
  double build_seconds() const;

 private:
  std::optional<Version> version_of(const EditSet& undone);
  Played use(const EditSet& undone, const std::function<Played(WorkerPool&)>& work);

  WorkerPool& pool_;
  const Update& update_;
  JobOptions options_;
  RunMode run_mode_;
  bool slow_resets_ = false;

  mutable std::mutex mutex_;  // For the rest.
  double build_seconds_ = 0;
  int builds_ = 0;
  Stopwatch building_;  // Since there were none.
  std::map<EditSet, std::optional<Version>> versions_;
  std::list<std::pair<EditSet, std::unique_ptr<WorkerPool>>>
      idle_;                                                // The one used last comes first.
  std::map<std::pair<EditSet, Seed>, std::string> resets_;  // If they are slow.
  EditSet at_reset_;
  Suspects crashes_;
  bool traced_ = false;                           // Some reset has been.
  std::optional<std::set<std::string>> hanging_;  // Once a fault has been fatal.
};

// What a play costs, in steps. A death costs a process, and a hang a long wait.
std::uint64_t cost_of(const Played& played);

// The hybrid could not be played at all, or broke the game's contract.
bool broken(const Played& played);

}  // namespace playprobe
