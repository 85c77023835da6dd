// The search, one turn of one worker at a time, and what the turns add up to.
#pragma once

#include <cstdint>
#include <vector>

#include "playprobe/verify/oracles/suspects.h"
#include "playprobe/verify/workers/worker_pool.h"

namespace playprobe {

// A search gives up after this many rounds in a row that played no step.
constexpr int kMaxIdleRounds = 5;

// What one turn reached first, and how many steps had been played by its end.
struct Gain {
  std::uint64_t steps = 0;
  Coverage coverage;
};

// What the search has learned so far.
struct Evidence {
  Suspects faults;
  Both<Coverage> coverage;
  std::vector<Gain> history;  // If the job is `measuring`.
  Both<std::vector<Script>> landmarks;
  std::uint64_t steps = 0;
  Both<std::uint64_t> sound_steps{};  // Those that did not crash.
  std::uint64_t new_states = 0;       // Of the new version, counted for each worker.
  std::uint64_t deaths = 0;
};

// The ways to what the new version's search got to last, or came nearest to, the deepest first.
// None is the start of another.
std::vector<Script> deepest_play(const Evidence& evidence);

struct SearchTurn {
  Side side = kNew;
  std::uint32_t lane = 0;
  ExploreRequest request;
  Round round;
  bool died = false;
};

class Rounds {
 public:
  explicit Rounds(WorkerPool& pool);

  // A turn for every worker of the new version, merged in a fixed order. Under a budget of steps
  // they take no more than `steps_left`.
  void play(std::uint64_t steps_left, bool tally_actions = false);

  // The three parts of a turn. Only `take` may run beside other calls, for another worker.
  SearchTurn prepare(Side side, std::uint32_t lane, std::uint64_t most_steps);
  void take(SearchTurn& turn);
  void merge(SearchTurn& turn);

  // Each worker of that side takes in this state before its first play.
  void begin_at(Side side, const SharedState& state) { beginnings_[side] = {state}; }
  Evidence& evidence() { return evidence_; }

 private:
  struct LaneState {
    std::uint64_t tenure = 0;  // 0 unless its worker has searched and is alive.
    std::uint64_t turns = 0;
    std::uint64_t turn_steps = 0;
    std::vector<SharedState> offered;  // By its neighbours, since its last turn.
    int blameless_deaths = 0;
  };

  void share(const SearchTurn& turn);

  WorkerPool& pool_;
  Both<std::vector<LaneState>> lane_states_;
  Evidence evidence_;
  Both<std::vector<SharedState>> beginnings_;
};

}  // namespace playprobe
