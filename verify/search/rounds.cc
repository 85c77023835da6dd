#include "playprobe/verify/search/rounds.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace playprobe {
namespace {

// Short turns pass news on sooner; long ones wait less for the slowest worker.
constexpr double kRoundSeconds = 0.25;
constexpr std::uint64_t kFirstRoundSteps = 200;
constexpr std::uint64_t kMaxRoundSteps = 100'000;
constexpr std::uint64_t kRoundsPerStepBudget = 40;
constexpr std::uint32_t kSharingNeighbours = 3;
constexpr std::size_t kMaxOfferedBytes = std::size_t{48} << 20U;
constexpr std::size_t kMaxLandmarks = 1000;
constexpr std::size_t kLandmarksForNewcomer = 100;
constexpr int kMaxBlamelessDeaths = 5;

}  // namespace

std::vector<Script> deepest_play(const Evidence& evidence) {
  std::vector<Script> all = evidence.landmarks[kNew];
  for (const auto& [key, miss] : evidence.coverage[kNew].near_misses) all.push_back(miss.script);
  const std::set<Script> sorted(all.begin(), all.end());
  std::set<Script> taken;
  std::vector<Script> deepest;
  for (auto script = all.rbegin(); script != all.rend(); ++script) {
    const auto next = sorted.upper_bound(*script);
    const bool goes_on = next != sorted.end() && prefix(*next, script->actions.size()) == *script;
    if (!goes_on && !script->actions.empty() && taken.insert(*script).second)
      deepest.push_back(*script);
  }
  return deepest;
}

Rounds::Rounds(WorkerPool& pool) : pool_(pool) {
  for (const Side side : pool.sides()) lane_states_[side].resize(pool.lanes());
}

void Rounds::play(std::uint64_t steps_left, bool tally_actions) {
  const std::uint32_t lanes = pool_.lanes();
  std::vector<SearchTurn> turns;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    turns.push_back(prepare(kNew, lane, steps_left / lanes + (lane < steps_left % lanes ? 1 : 0)));
    turns.back().request.tally_actions = tally_actions;
    turns.back().request.share = lanes > 1;
  }
  pool_.together(lanes, [&](std::size_t i) { take(turns[i]); });
  for (SearchTurn& turn : turns) merge(turn);
}

SearchTurn Rounds::prepare(Side side, std::uint32_t lane, std::uint64_t most_steps) {
  const JobOptions& options = pool_.options();
  LaneState& lane_state = lane_states_[side][lane];
  const std::uint64_t longest =
      options.steps ? *options.steps / kRoundsPerStepBudget / pool_.lanes() : kMaxRoundSteps;
  lane_state.turn_steps = std::clamp(lane_state.turn_steps * 2, kFirstRoundSteps,
                                     std::clamp(longest, kFirstRoundSteps, kMaxRoundSteps));

  SearchTurn turn{side, lane};
  ExploreRequest& request = turn.request;
  request.steps = lane_state.turn_steps;
  request.most_steps = most_steps;
  if (!options.steps) {
    const bool was_too_short = lane_state.tenure != 0 && evidence_.steps == 0;
    request.seconds = was_too_short
                          ? kRoundSeconds
                          : std::min(kRoundSeconds, options.seconds / kRoundsPerStepBudget);
  }
  request.snapshots = pool_.run_mode(side).snapshots;
  request.share = std::ranges::any_of(lane_states_[side], [&](const LaneState& other) {
    return &other != &lane_state && other.tenure != 0;
  });
  request.slow_resets = !beginnings_[side].empty();
  request.tally_log = options.measuring;
  request.tally_stacks = options.profiling;
  request.adopt = std::exchange(lane_state.offered, {});
  if (!request.snapshots) {
    for (SharedState& state : request.adopt) state.snapshot.reset();
  }

  if (lane_state.tenure == 0 || lane_state.tenure != pool_.tenure(side, lane)) {
    for (SharedState start : request.snapshots ? beginnings_[side] : std::vector<SharedState>()) {
      if (side == kNew && lane == 0) start.snapshot.reset();  // One worker has to trace a reset.
      request.adopt.insert(request.adopt.begin(), std::move(start));
    }
    const auto& landmarks = evidence_.landmarks[side];
    const std::size_t count = std::min(landmarks.size(), kLandmarksForNewcomer);
    for (std::size_t i = 1; i <= count; ++i) {
      request.adopt.push_back({landmarks[landmarks.size() - i], {}});
    }
    request.steps = std::max(request.steps, kFirstRoundSteps * count);
  }
  return turn;
}

void Rounds::take(SearchTurn& turn) {
  LaneState& lane_state = lane_states_[turn.side][turn.lane];
  try {
    pool_.use(turn.side, turn.lane, [&](Worker& worker) {
      // Some games list their actions only once reset.
      if (lane_state.tenure != pool_.tenure(turn.side, turn.lane) &&
          worker.info().actions.empty()) {
        worker.play({});
        worker.info();
      }
      turn.round = worker.explore(turn.request);
    });
  } catch (const WorkerDied& death) {
    turn.died = true;
    turn.round.steps = death.steps;
    if (death.script) {
      const Symptom symptom{.kind = Symptom::Kind::kFault, .side = turn.side, .fault = death.fault};
      turn.round.suspects = {{symptom, *death.script, 1}};
    } else if (++lane_state.blameless_deaths == kMaxBlamelessDeaths) {
      throw Error(fmt::format("workers keep ending outside the game's own code: {}\n{}",
                              death.fault.summary, death.fault.detail));
    }
  }
}

void Rounds::merge(SearchTurn& turn) {
  const Round& round = turn.round;
  LaneState& lane_state = lane_states_[turn.side][turn.lane];
  lane_state.tenure = pool_.tenure(turn.side, turn.lane);
  share(turn);
  ++lane_state.turns;

  evidence_.deaths += turn.died ? 1 : 0;
  evidence_.steps += round.steps;
  evidence_.new_states += turn.side == kNew ? round.new_states : 0;
  evidence_.sound_steps[turn.side] += round.sound_steps;
  for (const Suspect& suspect : round.suspects) evidence_.faults.add(suspect);
  evidence_.coverage[turn.side].merge(round.coverage);
  if (pool_.options().measuring && round.steps != 0) {
    evidence_.history.push_back({evidence_.steps, round.coverage});
  }
  std::vector<Script>& landmarks = evidence_.landmarks[turn.side];
  landmarks.insert(landmarks.end(), round.landmarks.begin(), round.landmarks.end());
  if (landmarks.size() > kMaxLandmarks) {
    landmarks.erase(landmarks.begin(), landmarks.end() - kMaxLandmarks);
  }
}

// With a few of the other workers, and with others the next time.
void Rounds::share(const SearchTurn& turn) {
  std::vector<LaneState>& lanes = lane_states_[turn.side];
  const std::size_t others = lanes.size() - 1;
  for (std::size_t i = 0; i < std::min<std::size_t>(others, kSharingNeighbours); ++i) {
    const std::size_t distance = 1 + (lanes[turn.lane].turns + i) % others;
    std::vector<SharedState>& offered = lanes[(turn.lane + distance) % lanes.size()].offered;
    offered.insert(offered.end(), turn.round.states.begin(), turn.round.states.end());
    auto oldest = offered.end();
    for (std::size_t bytes = 0; oldest != offered.begin() && bytes < kMaxOfferedBytes;) {
      --oldest;
      bytes += oldest->snapshot.value_or("").size() +
               oldest->script.actions.size() * sizeof(std::string);
    }
    offered.erase(offered.begin(), oldest);
  }
}

}  // namespace playprobe
