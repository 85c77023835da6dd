// A job's workers: starts them, replaces those that die, and holds what is known of how to run each
// version safely.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "playprobe/verify/workers/job_options.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

// How a version has to be run. It starts optimistic, and vetting and deaths correct it.
struct RunMode {
  Isolation isolation = Isolation::kNone;
  bool snapshots = false;
  Limits limits;
};

class WorkerPool {
 public:
  // One version, which is then kNew, or the old and the new.
  WorkerPool(std::vector<Version> versions, JobOptions options);

  const std::vector<Side>& sides() const { return sides_; }
  bool comparing() const { return sides_.size() == 2; }
  // Each side may have this many workers.
  std::uint32_t lanes() const { return lanes_; }
  const JobOptions& options() const { return options_; }
  const std::string& name(Side side) const { return versions_[side].name; }
  const Version& version(Side side) const { return versions_[side]; }

  RunMode& run_mode(Side side) { return run_modes_[side]; }
  std::vector<std::string>& masks() { return options_.masks; }
  std::set<std::string>& lone_actions() { return options_.lone_actions; }
  // Ends all workers, so that their successors follow the present run modes and masks.
  void dismiss();

  // Runs `work` on a slot's worker, starting one if need be. Errors get the version's name. A death
  // is passed on, and the slot's next worker keeps the game in a child process.
  void use(Side side, std::uint32_t lane, const std::function<void(Worker&)>& work);
  // The same on the first lane, and once more after a death.
  void use_surely(Side side, const std::function<void(Worker&)>& work);
  // Says beforehand that the first lane's game will end its process, and by which actions it hangs.
  void shelter(Side side, const std::set<std::string>& hanging);
  // Changes whenever a slot gets a new worker; 0 while it has none.
  std::uint64_t tenure(Side side, std::uint32_t lane) const;

  // Both outlive a death, which becomes the episode's crash.
  Played play(Side side, const PlayRequest& request);
  Played play_fresh(Side side, const PlayRequest& request, GameInfo* info = nullptr);
  GameInfo info(Side side);
  // The crashes that `play` has met since the last call, which no search may come across.
  std::vector<Suspect> take_crashes(Side side) { return std::exchange(crashes_[side], {}); }

  // Runs task 0 to `count - 1`, at the same time unless `jobs` is 1. Rethrows the first failure.
  void together(std::size_t count, const std::function<void(std::size_t)>& task) const;
  void each_side(const std::function<void(Side)>& task) const;

 private:
  struct WorkerSlot {
    std::unique_ptr<Worker> worker;
    std::uint64_t hired = 0;
    bool sheltered = false;  // An earlier worker died here.
    std::set<std::string> hanging;
  };

  WorkerOptions worker_options(Side side) const;
  Error unshelterable(Side side, const WorkerDied& death) const;
  void named(Side side, const std::function<void()>& work) const;

  Both<Version> versions_;
  JobOptions options_;
  std::vector<Side> sides_;
  std::uint32_t lanes_;
  Both<RunMode> run_modes_;
  Both<std::vector<Suspect>> crashes_;
  Both<std::vector<WorkerSlot>> slots_;
};

}  // namespace playprobe
