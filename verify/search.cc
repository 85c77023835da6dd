#include "playprobe/verify/search.h"

#include <spdlog/spdlog.h>

#include <limits>
#include <utility>

#include "playprobe/verify/oracles.h"

namespace playprobe {
namespace {

constexpr std::size_t kMaxRecordingBytes = std::size_t{8} << 20U;
constexpr std::size_t kMaxSharedBytes = std::size_t{16} << 20U;
constexpr std::size_t kMaxSharedStates = 512;
// An agent that takes no step this many times running has nothing left to play.
constexpr int kMaxIdleStretches = 100;
constexpr double kGuideShare = 0.4;

Driver::Clock::time_point deadline_in(double seconds) {
  if (seconds <= 0) return Driver::Clock::time_point::max();
  return Driver::Clock::now() + std::chrono::duration_cast<Driver::Clock::duration>(
                                    std::chrono::duration<double>(seconds));
}

}  // namespace

Search::Search(Lens& game, Vocabulary& vocabulary, const WorkerOptions& options, bool snapshots,
               Journal* journal)
    : options_(options),
      game_(game),
      driver_(game, vocabulary,
              {options.max_episode_steps, snapshots, options.snapshot_bytes, journal}),
      agent_(make_agent(options.agent, options.seed, options.setup)),
      survey_(game, options.aims && options.aims->pioneering),
      replayer_(options.side, game, driver_, suspects_, [this] { replayed(); }),
      naming_{vocabulary, game.fact_names(),
              [&game](ActionId id) -> const std::string& { return game.action_name(id); }} {
  if (options_.aims) aimer_.emplace(*options_.aims, game, experience_, naming_, options.seed);
  if (options.guide) guide_ = make_agent(options.guide->agent, options.seed, options.guide->setup);
}

const std::string* Search::snapshot_of_reset(Seed seed) { return driver_.snapshot_of(Route(seed)); }

Lore Search::lore() { return lore_of(experience_, naming_); }

Quest Search::quest(const QuestRequest& request) {
  driver_.set_limit(driver_.steps() + request.from.actions.size() + request.steps,
                    deadline_in(request.seconds));
  return seek_tasks(request, game_, driver_, aimer_ ? &*aimer_ : nullptr, options_.seed);
}

Round Search::explore(const ExploreRequest& request) {
  const std::uint64_t start = driver_.steps();
  const auto deadline = deadline_in(request.seconds);
  // A stretch may run over, or one that takes longer than a round would never be played.
  driver_.set_limit(start + request.most_steps, deadline_in(request.seconds * 4));
  Round round;
  adopt(request.adopt, start + request.steps / 2);

  recording_ = request.record ? &round.recording : nullptr;
  sharing_ = request.share;
  survey_.tally_log(request.tally_log);
  survey_.tally_stacks(request.tally_stacks);
  driver_.set_listener(this);
  const bool steer = request.steer && steered_has_seen_;
  Agent& agent = steer ? *steered_ : *agent_;
  // The old version's search stays broad, and each is replayed on the other.
  if (aimer_ && options_.side == kNew) agent.favour(aimer_->favourites());
  driver_.shun(steer ? replayer_.ours_alone() : std::vector<bool>());
  for (int idle = 0; idle < kMaxIdleStretches && !driver_.exhausted();) {
    const std::uint64_t before = driver_.steps();
    take_turn(agent, request.seconds > 0);
    idle = driver_.steps() == before ? idle + 1 : 0;
    if (driver_.steps() - start >= request.steps || Driver::Clock::now() >= deadline ||
        round.recording.size() > kMaxRecordingBytes) {
      break;
    }
  }
  driver_.set_listener(nullptr);
  driver_.shun({});

  if (request.record) {
    const Vocabulary& vocabulary = game_.vocabulary();
    round.recording.fact_names = game_.fact_names();
    round.recording.unlisted_actions.assign(
        vocabulary.actions.all().begin() + vocabulary.listed_actions,
        vocabulary.actions.all().end());
  }
  share(round);
  finish(round, start);
  if (request.tally_actions) survey_.report_actions(round.coverage);
  return round;
}

Round Search::replay(const ReplayRequest& request) {
  const std::uint64_t start = driver_.steps();
  driver_.set_limit(std::numeric_limits<std::uint64_t>::max(), deadline_in(request.seconds));
  Round round;
  replayer_.replay(request, round);
  if (!steered_ && round.replayed[kApart] + round.replayed[kLost] > 0) {
    steered_ = make_agent(options_.agent, ~options_.seed, options_.setup);
  }
  finish(round, start);
  return round;
}

// Each is charged for an empty turn too, or one with nothing to play would keep the turn. Under a
// clock the charge is time, since in a fast game planning costs far more than its steps.
void Search::take_turn(Agent& agent, bool timed) {
  const std::uint64_t before = driver_.steps();
  const auto began = Driver::Clock::now();
  const bool guided = guide_ && owed_to_guide_ >= 0;
  const bool planned = !guided && aimer_ && owed_to_aimer_ > 0;
  if (guided) {
    follow_guide();
  } else {
    planned ? aimer_->play(driver_) : agent.play(driver_);
  }
  const auto taken = timed ? std::chrono::duration<double>(Driver::Clock::now() - began).count()
                           : static_cast<double>(driver_.steps() - before + 1);
  owed_to_guide_ += taken * (kGuideShare - (guided ? 1 : 0));
  if (aimer_ && !guided) owed_to_aimer_ += taken * (aimer_->share() - (planned ? 1 : 0));
  if (guided && driver_.steps() == before && !driver_.exhausted()) guide_.reset();
}

// Search can do without a model that no longer fits the game.
void Search::follow_guide() {
  try {
    guide_->play(driver_);
  } catch (const Error& error) {
    spdlog::warn("The model was left out: {}", error.what());
    driver_.watch({});
    guide_.reset();
  }
}

void Search::arrived(Driver& /*driver*/) {
  const auto faults = observe();
  if (recording_ != nullptr) recording_->begin_branch(driver_, faults);
  agent_->observe(driver_);
}

void Search::stepped(Driver& /*driver*/) {
  const auto faults = observe();
  if (recording_ != nullptr) recording_->add_move(driver_, faults);
  agent_->observe(driver_);
}

void Search::kept(const Route& route) {
  if (recording_ != nullptr) recording_->mark_kept(route);
  if (sharing_ && unshared_.size() < kMaxSharedStates) unshared_.emplace(route.key, route);
}

void Search::released(const Route& route) { unshared_.erase(route.key); }

std::vector<Fault> Search::observe() {
  survey_.observe(driver_);
  if (options_.mining && driver_.stepped() && !driver_.crash()) {
    experience_.add(driver_.route(), driver_.before(), driver_.now(), driver_.changes(),
                    driver_.vocabulary().code);
  }
  if (aimer_) aimer_->observe(driver_);
  std::vector<Fault> faults = faults_of(driver_);
  for (const Fault& fault : faults) {
    Symptom symptom{
        .kind = Symptom::Kind::kFault, .side = options_.side, .fault = fault, .apart = true};
    if (fault.kind == FaultKind::kInvariant && options_.mining && !driver_.crash()) {
      const CodeMap& code = driver_.vocabulary().code;
      for (const FunctionId id : experience_.seldom_run(driver_.now().trace, code)) {
        symptom.context.push_back(code.functions()[id].name);
      }
    }
    suspects_.add(symptom, driver_.route().actions.size(),
                  [&] { return game_.script(driver_.route()); });
  }
  return faults;
}

// Only a replay shows whether the versions agree on a state, so the steered agent sees nothing
// else. It is not needed before they have first disagreed.
void Search::replayed() {
  observe();
  agent_->observe(driver_);
  const auto alignment = static_cast<Alignment>(driver_.route().mark);
  if (steered_ && alignment <= (replayer_.starts_apart() ? kApart : kTogether)) {
    steered_->observe(driver_);
    steered_has_seen_ = true;
  }
}

void Search::adopt(const std::vector<SharedState>& states, std::uint64_t step_limit) {
  for (const SharedState& state : states) {
    auto route = game_.route(state.script);
    if (!route || driver_.exhausted()) continue;
    if (state.snapshot) {
      driver_.adopt(*route, *state.snapshot);
    } else if (driver_.steps() > step_limit) {
      continue;
    }
    route->mark = state.mark;
    if (driver_.go_to(*route)) agent_->observe(driver_);
  }
}

void Search::share(Round& round) {
  std::size_t bytes = 0;
  for (const auto& [key, route] : std::exchange(unshared_, {})) {
    if (bytes > kMaxSharedBytes) break;
    SharedState& state = round.states.emplace_back();
    state.script = game_.script(route);
    state.mark = route.mark;
    if (const std::string* snapshot = driver_.snapshot_of(route)) {
      state.snapshot = *snapshot;
      bytes += snapshot->size();
    }
  }
}

void Search::finish(Round& round, std::uint64_t start) {
  round.steps = driver_.steps() - start;
  round.suspects = suspects_.take_news();
  survey_.report(round);
}

}  // namespace playprobe
