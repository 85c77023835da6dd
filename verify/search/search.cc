#include "playprobe/verify/search/search.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/search/guide_agent.h"

namespace playprobe {
namespace {

constexpr std::size_t kMaxRecordingBytes = std::size_t{8} << 20U;
constexpr std::size_t kMaxSharedBytes = std::size_t{16} << 20U;
constexpr std::size_t kMaxSharedStates = 512;
// An agent that takes no step this many times running has nothing left to play.
constexpr int kMaxIdleStretches = 100;
constexpr double kMostForPartners = 0.8;  // The main agent keeps the rest.

Driver::Clock::time_point deadline_in(double seconds) {
  if (seconds <= 0) return Driver::Clock::time_point::max();
  return Driver::Clock::now() + std::chrono::duration_cast<Driver::Clock::duration>(
                                    std::chrono::duration<double>(seconds));
}

}  // namespace

Search::Search(MaskedGame& game, Vocabulary& vocabulary, const WorkerOptions& options,
               bool snapshots, Journal* journal)
    : options_(options),
      game_(game),
      driver_(game, vocabulary,
              {options.max_episode_steps, snapshots, options.snapshot_bytes, journal}),
      agent_(make_agent(options.agent, options.seed, options.setup)),
      coverage_tracker_(game, options.aims && options.aims->shortcuts),
      edit_search_(options.edits, ~options.seed),
      naming_{vocabulary, game.fact_names(),
              [&game](ActionId id) -> const std::string& { return game.action_name(id); },
              [&game](const std::string& name) { return game.find_action(name); }} {
  for (const Guide& guide : options.guides)
    partners_.push_back({guides_.emplace_back(make_guide(guide, options.seed)).get()});
  partners_.push_back({&edit_search_});
  if (!options_.aims) return;
  aimed_play_.emplace(*options_.aims, *agent_,
                      AimedPlay::Knowledge{naming_, experience_, situation_, map_}, options.seed);
  for (Agent* agent : aimed_play_->agents()) partners_.push_back({agent});
}

const std::string* Search::snapshot_of_reset(Seed seed) { return driver_.snapshot_of(Route(seed)); }

MinedRules Search::mined() { return mine_rules(experience_, naming_); }

TaskSearch Search::task_search(const TaskSearchRequest& request) {
  driver_.set_limit(driver_.steps() + request.from.actions.size() + request.steps,
                    deadline_in(request.seconds));
  driver_.watch({.details = false});
  TaskSearch found = seek_tasks(request, game_, driver_, situation_.profiles(),
                                aimed_play_ ? &aimed_play_->planning_agent() : nullptr,
                                mix(options_.seed, driver_.steps()));
  driver_.watch({});
  return found;
}

Round Search::explore(const ExploreRequest& request) {
  const std::uint64_t start = driver_.steps();
  const auto deadline = deadline_in(request.seconds);
  // A stretch may run over, or one that takes longer than a round would never be played.
  driver_.set_limit(start + request.most_steps, deadline_in(request.seconds * 4));
  Round round;
  if (request.record) recorder_.emplace(game_, request.record_snapshots);
  sharing_ = false;
  coverage_tracker_.tally_log(request.tally_log);
  coverage_tracker_.tally_stacks(request.tally_stacks);
  edit_search_.aim_at(request.aimed_edits);
  adopt(request.adopt, start + request.steps / 2);
  sharing_ = request.share;
  driver_.set_listener(this);
  for (const Script& script : request.follow) follow(script);
  // The old version's search stays broad.
  if (aimed_play_ && options_.side == kNew)
    agent_->take_hints(aimed_play_->planning_agent().hints());
  if (aimed_play_) aimed_play_->set_slow_resets(request.slow_resets);
  for (int idle = 0; idle < kMaxIdleStretches && !driver_.exhausted();) {
    const std::uint64_t before = driver_.steps();
    take_turn(request.seconds > 0);
    idle = driver_.steps() == before ? idle + 1 : 0;
    if (driver_.steps() - start >= request.steps || Driver::Clock::now() >= deadline ||
        (recorder_ && recorder_->bytes() > kMaxRecordingBytes)) {
      break;
    }
  }
  if (aimed_play_) aimed_play_->retracer().play(driver_);
  driver_.set_listener(nullptr);

  if (recorder_) round.recording = recorder_->take();
  recorder_.reset();
  share(round);
  finish(round, start);
  if (request.tally_actions) coverage_tracker_.report_actions(round.coverage);
  return round;
}

void Search::follow(const Script& script) {
  if (driver_.exhausted() || !driver_.go_to(Route(script.seed))) return;
  driver_.keep();
  for (const std::string& name : script.actions) {
    const auto action = game_.find_action(name);
    if (!driver_.can_step()) return;
    if (action && driver_.now().allows(*action) && !driver_.risky(*action)) driver_.step(*action);
  }
}

// Each is charged for an empty turn too, or one with nothing to play would keep the turn. Under a
// clock the charge is time, since in a fast game planning costs far more than its steps.
void Search::take_turn(bool timed) {
  const std::uint64_t before = driver_.steps();
  const auto began = Driver::Clock::now();
  std::vector<double> shares;
  Partner* turn = nullptr;
  for (Partner& partner : partners_) {
    const bool wants = shares.emplace_back(partner.agent->share()) > 0;
    if (wants && partner.owed >= 0 && (turn == nullptr || partner.owed > turn->owed))
      turn = &partner;
  }
  (turn != nullptr ? *turn->agent : *agent_).play(driver_);
  const auto taken = timed ? std::chrono::duration<double>(Driver::Clock::now() - began).count()
                           : static_cast<double>(driver_.steps() - before + 1);
  const double scale =
      kMostForPartners / std::max(std::reduce(shares.begin(), shares.end()), kMostForPartners);
  for (std::size_t i = 0; i < partners_.size(); ++i)
    partners_[i].owed += taken * (scale * shares[i] - (&partners_[i] == turn ? 1 : 0));
}

void Search::arrived(Driver& /*driver*/) { observe(); }

void Search::stepped(Driver& /*driver*/) { observe(); }

void Search::kept(const Route& route) {
  if (recorder_) recorder_->mark_kept();
  if (sharing_ && unshared_.size() < kMaxSharedStates) unshared_.emplace(route.key, route);
}

void Search::released(const Route& route) { unshared_.erase(route.key); }

void Search::observe() {
  coverage_tracker_.observe(driver_);
  if (options_.mining && driver_.stepped() && !driver_.crash()) {
    experience_.add(driver_.route(), driver_.before(), driver_.now(), driver_.changes(),
                    driver_.vocabulary().code);
  }
  if (options_.mining || aimed_play_) {
    situation_.update(driver_);
    map_.observe(driver_);
    bookkeeper_.observe(driver_);
  }
  if (aimed_play_) aimed_play_->observe(driver_);
  const std::vector<Fault> faults = faults_of(driver_);
  for (const Fault& fault : faults) {
    Symptom symptom{.kind = Symptom::Kind::kFault, .side = options_.side, .fault = fault};
    // No hybrid replays a fatal step, so more than one way to it is kept.
    if (fault.fatal && driver_.stepped())
      symptom.action = game_.action_name(driver_.route().actions.back());
    if (fault.kind == FaultKind::kInvariant && options_.mining && !driver_.crash()) {
      const CodeMap& code = driver_.vocabulary().code;
      for (const FunctionId id : experience_.seldom_run(driver_.now().trace, code)) {
        symptom.context.push_back(code.functions()[id].name);
      }
    }
    suspects_.add(symptom, driver_.route().actions.size(),
                  [&] { return game_.script(driver_.route()); });
    if (aimed_play_ && !fault.fatal && faults_met_.insert(fault.signature).second)
      aimed_play_->retracer().add(driver_.route());
  }
  const auto edits = edit_search_.note(driver_);
  if (recorder_) recorder_->note(driver_, faults, edits);
  agent_->observe(driver_);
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
    if (!driver_.go_to(*route)) continue;
    route->actions.empty() ? observe() : agent_->observe(driver_);
    if (aimed_play_) aimed_play_->adopt(driver_);
  }
}

void Search::share(Round& round) {
  std::size_t bytes = 0;
  for (const auto& [key, route] : std::exchange(unshared_, {})) {
    if (bytes > kMaxSharedBytes) break;
    SharedState& state = round.states.emplace_back();
    state.script = game_.script(route);
    if (const std::string* snapshot = driver_.snapshot_of(route)) {
      state.snapshot = *snapshot;
      bytes += snapshot->size();
    }
  }
}

void Search::finish(Round& round, std::uint64_t start) {
  round.steps = driver_.steps() - start;
  round.suspects = suspects_.take_news();
  round.new_states = bookkeeper_.take_new_states();
  coverage_tracker_.report(round);
  if (aimed_play_) aimed_play_->report(game_, round);
}

}  // namespace playprobe
