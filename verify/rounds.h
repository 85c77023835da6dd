// The search, one round at a time: every worker explores, then replays what its opposite played.
// What they bring back is merged in a fixed order.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_set>
#include <vector>

#include "playprobe/verify/comparison.h"
#include "playprobe/verify/suspects.h"
#include "playprobe/verify/team.h"

namespace playprobe {

// A search gives up after this many rounds in a row that played no step.
constexpr int kMaxIdleRounds = 5;

// What one round reached first, and how many steps had been played by its end.
struct Gain {
  std::uint64_t steps = 0;
  Coverage coverage;
};

// What the search has learned so far.
struct Evidence {
  Suspects suspects;
  std::unordered_set<Hash> agreed;  // See Comparison::take_agreed.
  Both<Coverage> coverage;
  std::vector<Gain> history;  // If the job is `measuring`.
  Both<std::vector<Script>> landmarks;
  std::array<std::uint64_t, 3> replayed{};  // Steps, by Alignment.
  std::uint64_t unlike_calls = 0;           // See Round.
  std::uint64_t steps = 0;
  Both<std::uint64_t> sound_steps{};  // Those that did not crash.
  std::uint64_t deaths = 0;
};

class Rounds {
 public:
  explicit Rounds(Team& team);

  // Under a budget of steps, takes no more than `steps_left` to explore.
  void play(std::uint64_t steps_left, bool tally_actions = false);
  // Each worker of that side takes in this state before its first play.
  void begin_at(Side side, const SharedState& state) { beginnings_[side] = {state}; }
  Evidence& evidence() { return evidence_; }

 private:
  struct Seat {
    Side side = kNew;
    std::uint32_t lane = 0;
    std::uint64_t tenure = 0;
    std::vector<std::string> actions;
    // Its own and its opposite's tenure when it was last told that one's actions.
    std::pair<std::uint64_t, std::uint64_t> introduced;
    Round explored;
    Round replayed;
    std::vector<SharedState> states;  // From its last round.
    std::uint64_t deaths = 0;
    int blameless_deaths = 0;
  };

  Seat& seat(Side side, std::uint32_t lane);
  ExploreRequest request_for(const Seat& seat, std::uint64_t share);
  void explore(Seat& seat, ExploreRequest request);
  void replay(Seat& seat);
  void survive(Seat& seat, Round& round, const std::function<void(Worker&)>& work);
  void merge(Side side, Round& round);
  void steer_next(const std::array<std::uint64_t, 3>& replayed);

  Team& team_;
  std::vector<Seat> seats_;
  Evidence evidence_;
  Both<std::vector<SharedState>> beginnings_;
  std::uint64_t round_ = 0;
  std::uint64_t round_steps_;
  bool steering_ = false;
  std::uint64_t next_steering_ = 0;
};

}  // namespace playprobe
