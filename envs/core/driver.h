// Plays a Game on behalf of a search: takes steps, returns to earlier states, and keeps count.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "playprobe/envs/core/game.h"
#include "playprobe/envs/core/hazards.h"
#include "playprobe/envs/core/journal.h"
#include "playprobe/envs/core/snapshot_cache.h"

namespace playprobe {

// A state, named by the way to it.
struct Route {
  Route() : Route(0) {}
  explicit Route(Seed start) : seed(start), key(mix(0, start)) {}

  void append(ActionId action, const Names& names) {
    actions.push_back(action);
    key = mix(key, names.hash(action));
  }

  Seed seed;
  std::vector<ActionId> actions;
  Hash key;  // Stands for the seed and the actions.
};

struct DriverOptions {
  std::uint32_t max_episode_steps = 2000;
  bool snapshots = true;  // Otherwise a state is regained by playing its route again.
  std::size_t snapshot_bytes = std::size_t{192} << 20U;
  Journal* journal = nullptr;
};

class Driver {
 public:
  using Clock = std::chrono::steady_clock;

  // Hears what is done through a driver. The steps that only regain a state are not reported.
  class Listener {
   public:
    virtual ~Listener() = default;
    // After `go_to`, if it got there or the reset crashed.
    virtual void arrived(Driver& /*driver*/) {}
    virtual void stepped(Driver& /*driver*/) {}
    virtual void kept(const Route& /*route*/) {}
    virtual void released(const Route& /*route*/) {}
  };

  Driver(Game& game, Vocabulary& vocabulary, const DriverOptions& options = {});

  void set_listener(Listener* listener) { listener_ = listener; }
  void watch(const Watching& watching) { game_.watch(watching); }
  void foresee(std::span<const ActionId> actions) { game_.foresee(actions, true); }
  // Play stops once `steps()` or the clock gets this far.
  void set_limit(std::uint64_t steps, Clock::time_point deadline = Clock::time_point::max());

  // Restores the last snapshot on `route`, or resets, and plays the rest. False if the limit came
  // first, or the route cannot be played to its end. `go_to(Route(seed))` starts an episode.
  bool go_to(const Route& route);
  // Only if `can_step()` and the action is legal. A crash ends the episode; see `crash()`.
  void step(ActionId action);

  // The id of an action that the game takes and does not list.
  ActionId intern(std::string_view action) { return vocabulary_.actions.intern(action); }

  // Makes it cheap to come back to the present state, and returns the way there.
  const Route& keep();
  // The same, for the caller alone: no listener hears of it.
  const Route& save();
  // The present state, which is not kept. Nothing if the game cannot save it.
  std::optional<std::string> snapshot();
  // Says that a kept state is no longer wanted. Going there still works.
  void release(const Route& route);
  bool has_snapshots() const { return options_.snapshots; }
  // A kept state's snapshot, for another process that runs the same version, and the reverse.
  const std::string* snapshot_of(const Route& route) { return cache_.find(route.key); }
  void adopt(const Route& route, std::string snapshot);

  // Whether the episode itself can go on: no crash, not over, not too long, some action legal.
  bool alive() const { return alive_; }
  bool exhausted() const;
  bool can_step() const { return alive_ && !exhausted(); }
  // Whether an action is expected to kill or hang the process here. Searches avoid those.
  bool risky(ActionId action) const { return hazards_.risky(action, now_.facts, route_.key); }

  const Vocabulary& vocabulary() const { return vocabulary_; }
  const Route& route() const { return route_; }
  const Outcome& now() const { return now_; }
  // If `stepped()`, what the game showed before that step.
  const Outcome& before() const { return before_; }
  // Whether the present state came from `step`. If not, there are no `changes()`.
  bool stepped() const { return stepped_; }
  std::span<const FactChange> changes() const { return changes_; }
  // If set, the last step or reset failed, and the facts are those from before it.
  const std::optional<Fault>& crash() const { return crash_; }
  // The invariants that the last step or reset broke.
  const std::vector<std::string>& newly_broken() const { return newly_broken_; }

  // All steps so far, those that regained a state included.
  std::uint64_t steps() const { return steps_; }

 private:
  std::size_t restore_towards(const Route& route);
  void reset(Seed seed);
  void advance(ActionId action);
  void update_alive();

  Game& game_;
  Vocabulary& vocabulary_;
  DriverOptions options_;
  Listener* listener_ = nullptr;
  SnapshotCache cache_;
  Hazards hazards_;

  Route route_;
  Outcome now_;
  Outcome before_;
  std::vector<FactChange> changes_;
  std::vector<std::string> newly_broken_;
  std::optional<Fault> crash_;
  bool alive_ = false;
  bool stepped_ = false;

  std::uint64_t steps_ = 0;
  std::uint64_t step_limit_ = std::numeric_limits<std::uint64_t>::max();
  Clock::time_point deadline_ = Clock::time_point::max();
  bool deadline_moved_ = true;
};

}  // namespace playprobe
