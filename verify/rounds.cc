#include "playprobe/verify/rounds.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

namespace playprobe {
namespace {

// Short rounds pass news on sooner; long ones wait less for the slowest worker.
constexpr double kRoundSeconds = 0.25;
constexpr std::uint64_t kFirstRoundSteps = 200;
constexpr std::uint64_t kMaxRoundSteps = 100'000;
constexpr std::uint64_t kRoundsPerStepBudget = 40;
constexpr std::uint32_t kSharingNeighbours = 3;
constexpr std::size_t kMaxLandmarks = 1000;
constexpr std::size_t kLandmarksForNewcomer = 100;
constexpr int kMaxBlamelessDeaths = 5;

}  // namespace

Rounds::Rounds(Team& team) : team_(team), round_steps_(kFirstRoundSteps) {
  for (const Side side : team.sides()) {
    for (std::uint32_t lane = 0; lane < team.lanes(); ++lane) {
      Seat& added = seats_.emplace_back();
      added.side = side;
      added.lane = lane;
    }
  }
}

Rounds::Seat& Rounds::seat(Side side, std::uint32_t lane) {
  return seats_[(side == team_.sides().front() ? 0 : team_.lanes()) + lane];
}

void Rounds::play(std::uint64_t steps_left, bool tally_actions) {
  // When comparing, every step is played twice.
  const std::uint64_t to_explore = team_.comparing() ? steps_left - steps_left / 2 : steps_left;
  std::vector<ExploreRequest> requests;
  for (std::size_t i = 0; i < seats_.size(); ++i) {
    const std::uint64_t share =
        to_explore / seats_.size() + (i < to_explore % seats_.size() ? 1 : 0);
    requests.push_back(request_for(seats_[i], share));
    requests.back().tally_actions = tally_actions;
  }
  team_.together(seats_.size(), [&](std::size_t i) { explore(seats_[i], std::move(requests[i])); });
  if (team_.comparing()) team_.together(seats_.size(), [&](std::size_t i) { replay(seats_[i]); });

  std::array<std::uint64_t, 3> replayed{};
  for (Seat& seat : seats_) {
    for (const Alignment alignment : {kTogether, kApart, kLost}) {
      replayed[alignment] += seat.replayed.replayed[alignment];
      evidence_.replayed[alignment] += seat.replayed.replayed[alignment];
    }
    seat.states = std::move(seat.explored.states);
    evidence_.deaths += std::exchange(seat.deaths, 0);
    merge(seat.side, seat.explored);
    merge(seat.side, seat.replayed);
  }
  spdlog::debug("round {}{}: {} steps so far; {} together, {} apart, {} lost", round_,
                steering_ ? " (steered)" : "", evidence_.steps, replayed[kTogether],
                replayed[kApart], replayed[kLost]);
  ++round_;
  steer_next(replayed);
  const auto& budget = team_.options().steps;
  const std::uint64_t most =
      budget ? *budget / kRoundsPerStepBudget / seats_.size() : kMaxRoundSteps;
  round_steps_ = std::min(round_steps_ * 2, std::clamp(most, kFirstRoundSteps, kMaxRoundSteps));
}

// Every other round is steered while known differences cost a real share of the comparison. If
// steering finds no way around them, it is only tried now and then.
void Rounds::steer_next(const std::array<std::uint64_t, 3>& replayed) {
  constexpr std::uint64_t kPause = 8;
  const std::uint64_t all = replayed[kTogether] + replayed[kApart] + replayed[kLost];
  if (steering_ && replayed[kLost] * 10 > all * 9) next_steering_ = round_ + kPause;
  steering_ = !steering_ && round_ >= next_steering_ && replayed[kTogether] * 10 < all * 9;
}

ExploreRequest Rounds::request_for(const Seat& taker, std::uint64_t share) {
  ExploreRequest request;
  request.steps = round_steps_;
  request.most_steps = share;
  if (!team_.options().steps) {
    request.seconds = std::min(kRoundSeconds, team_.options().seconds / kRoundsPerStepBudget);
  }
  request.snapshots = team_.regime(taker.side).snapshots;
  request.steer = steering_;
  request.record = team_.comparing();
  request.share = team_.lanes() > 1;
  request.tally_log = team_.options().measuring;
  request.tally_stacks = team_.options().profiling;

  const std::uint32_t others = team_.lanes() - 1;
  for (std::uint32_t i = 0; i < std::min(others, kSharingNeighbours); ++i) {
    const auto distance = static_cast<std::uint32_t>(1 + (round_ + i) % others);
    for (SharedState state : seat(taker.side, (taker.lane + distance) % team_.lanes()).states) {
      if (!request.snapshots) state.snapshot.reset();
      request.adopt.push_back(std::move(state));
    }
  }
  if (taker.tenure != team_.tenure(taker.side, taker.lane) || taker.tenure == 0) {
    if (request.snapshots)
      std::ranges::copy(beginnings_[taker.side], std::back_inserter(request.adopt));
    const auto& landmarks = evidence_.landmarks[taker.side];
    const std::size_t count = std::min(landmarks.size(), kLandmarksForNewcomer);
    for (std::size_t i = 1; i <= count; ++i)
      request.adopt.push_back({landmarks[landmarks.size() - i], 0, {}});
    request.steps = std::max(request.steps, kFirstRoundSteps * count);
  }
  return request;
}

void Rounds::explore(Seat& seat, ExploreRequest request) {
  survive(seat, seat.explored, [&](Worker& worker) {
    const std::uint64_t tenure = team_.tenure(seat.side, seat.lane);
    if (std::exchange(seat.tenure, tenure) != tenure) {
      seat.actions = worker.info().actions;
      if (seat.actions.empty()) {  // Some games list theirs only once reset.
        worker.play({});
        seat.actions = worker.info().actions;
      }
    }
    seat.explored = worker.explore(request);
  });
}

void Rounds::replay(Seat& replayer) {
  Seat& opposite = seat(other(replayer.side), replayer.lane);
  if (team_.tenure(replayer.side, replayer.lane) == 0) return;
  ReplayRequest request;
  request.recording = std::move(opposite.explored.recording);
  const std::pair tenures(replayer.tenure, opposite.tenure);
  if (std::exchange(replayer.introduced, tenures) != tenures) request.actions = opposite.actions;
  // One version may be far slower than the other.
  if (!team_.options().steps) request.seconds = std::max(2.0, team_.options().seconds / 20);
  survive(replayer, replayer.replayed,
          [&](Worker& worker) { replayer.replayed = worker.replay(request); });
}

void Rounds::survive(Seat& seat, Round& round, const std::function<void(Worker&)>& work) {
  try {
    team_.use(seat.side, seat.lane, work);
  } catch (const WorkerDied& death) {
    ++seat.deaths;
    round.steps = death.steps;
    if (death.script) {
      const Symptom symptom{
          .kind = Symptom::Kind::kFault, .side = seat.side, .fault = death.fault, .apart = true};
      round.suspects = {{symptom, *death.script, 1}};
    } else if (++seat.blameless_deaths == kMaxBlamelessDeaths) {
      throw Error(fmt::format("workers keep ending outside the game's own code: {}\n{}",
                              death.fault.summary, death.fault.detail));
    }
  }
}

void Rounds::merge(Side side, Round& round) {
  evidence_.steps += round.steps;
  evidence_.unlike_calls += round.unlike_calls;
  evidence_.sound_steps[side] += round.sound_steps;
  for (const Suspect& suspect : round.suspects) evidence_.suspects.add(suspect);
  evidence_.agreed.insert(round.agreed.begin(), round.agreed.end());
  evidence_.coverage[side].merge(round.coverage);
  if (team_.options().measuring && round.steps != 0) {
    evidence_.history.push_back({evidence_.steps, round.coverage});
  }
  std::vector<Script>& landmarks = evidence_.landmarks[side];
  std::move(round.landmarks.begin(), round.landmarks.end(), std::back_inserter(landmarks));
  if (landmarks.size() > kMaxLandmarks)
    landmarks.erase(landmarks.begin(), landmarks.end() - kMaxLandmarks);
  round = {};
}

}  // namespace playprobe
