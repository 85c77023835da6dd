#include "playprobe/envs/core/driver.h"

#include <algorithm>

namespace playprobe {

Driver::Driver(Game& game, Vocabulary& vocabulary, const DriverOptions& options)
    : game_(game), vocabulary_(vocabulary), options_(options), cache_(options.snapshot_bytes) {
  options_.max_episode_steps = std::min(options_.max_episode_steps, kMaxEpisodeSteps);
}

void Driver::set_limit(std::uint64_t steps, Clock::time_point deadline) {
  step_limit_ = steps;
  deadline_ = deadline;
  deadline_moved_ = deadline == Clock::time_point::max();
}

bool Driver::exhausted() const {
  return steps_ >= step_limit_ ||
         (deadline_ != Clock::time_point::max() && Clock::now() >= deadline_);
}

bool Driver::go_to(const Route& route) {
  const Route target = route;  // NOLINT(*-copy-*): The caller may have passed our own.
  std::size_t played = restore_towards(target);
  const bool regained = played < target.actions.size();
  if (regained) {
    game_.foresee(std::span(target.actions).subspan(played), /*traces_read=*/false);
    while (played < target.actions.size() && can_step() && now_.allows(target.actions[played])) {
      advance(target.actions[played++]);
    }
    foresee({});
    if (played < target.actions.size()) return false;
  }
  if (!target.actions.empty()) {
    if (crash_) return false;
    newly_broken_.clear();
  }
  if (regained) save();
  changes_.clear();
  stepped_ = false;
  if (listener_ != nullptr) listener_->arrived(*this);
  return !crash_;
}

// Gets as far along `route` as a snapshot allows, and returns how many actions that is.
std::size_t Driver::restore_towards(const Route& route) {
  const std::string* snapshot = nullptr;
  if (options_.snapshots) {
    route_ = route;
    snapshot = cache_.find(route.key);
    if (snapshot == nullptr) {
      std::vector<Hash> keys{Route(route.seed).key};
      for (const ActionId action : route.actions) {
        keys.push_back(mix(keys.back(), vocabulary_.actions.hash(action)));
      }
      while (!keys.empty() && (snapshot = cache_.find(keys.back())) == nullptr) keys.pop_back();
      if (snapshot != nullptr) {
        route_.actions.resize(keys.size() - 1);
        route_.key = keys.back();
      }
    }
  }
  if (snapshot != nullptr) {
    if (options_.journal != nullptr) options_.journal->write_route(route_.seed, route_.actions);
    try {
      const Journal::Entry entry(options_.journal, Journal::Call::kOther);
      game_.restore(*snapshot, now_);
      crash_.reset();
      newly_broken_ = route_.actions.empty() ? now_.broken : std::vector<std::string>();
      update_alive();
      return route_.actions.size();
    } catch (const GameCrash&) {
      options_.snapshots = false;  // No player restores snapshots, so this is not a finding.
    }
  }
  reset(route.seed);
  return 0;
}

void Driver::reset(Seed seed) {
  const Clock::time_point start = Clock::now();
  route_ = Route(seed);
  crash_.reset();
  if (options_.journal != nullptr) options_.journal->write_route(seed, {});
  try {
    const Journal::Entry entry(options_.journal, Journal::Call::kOther);
    game_.reset(seed, now_);
  } catch (const GameCrash& crash) {
    crash_ = crash.fault();
    now_ = {};
  }
  // Or a game whose reset outlasts the time allowed would be reset again and again, and never
  // played.
  if (const auto end = Clock::now(); end >= deadline_ && !std::exchange(deadline_moved_, true)) {
    deadline_ += end - start;
  }
  newly_broken_ = now_.broken;
  update_alive();
}

void Driver::step(ActionId action) {
  advance(action);
  stepped_ = true;
  if (listener_ != nullptr) listener_->stepped(*this);
}

void Driver::advance(ActionId action) {
  ++steps_;
  route_.append(action, vocabulary_.actions);
  if (options_.journal != nullptr) options_.journal->append(action);
  std::swap(now_, before_);
  try {
    const Journal::Entry entry(options_.journal, Journal::Call::kStep);
    game_.step(action, now_);
    hazards_.survived(action, before_.facts);
  } catch (const GameCrash& crash) {
    crash_ = crash.fault();
    if (crash_->fatal) hazards_.died(action, *crash_, before_.facts);
    now_.facts = before_.facts;
    now_.shapes = before_.shapes;
    now_.broken = before_.broken;
    now_.text.clear();
  }
  now_.facts.changes_since(before_.facts, changes_);
  newly_broken_.clear();
  for (const std::string& invariant : now_.broken) {
    if (std::find(before_.broken.begin(), before_.broken.end(), invariant) ==
        before_.broken.end()) {
      newly_broken_.push_back(invariant);
    }
  }
  update_alive();
}

void Driver::update_alive() {
  alive_ = !crash_ && !now_.over() && route_.actions.size() < options_.max_episode_steps &&
           (now_.all_legal || !now_.legal.empty());
}

const Route& Driver::keep() {
  save();
  if (listener_ != nullptr) listener_->kept(route_);
  return route_;
}

const Route& Driver::save() {
  if (cache_.find(route_.key) != nullptr) return route_;
  if (auto taken = snapshot()) cache_.add(route_.key, *std::move(taken));
  return route_;
}

std::optional<std::string> Driver::snapshot() {
  if (!options_.snapshots || !alive_) return std::nullopt;
  try {
    const Journal::Entry entry(options_.journal, Journal::Call::kOther);
    return game_.snapshot();
  } catch (const GameCrash&) {
    options_.snapshots = false;
    alive_ = false;
    return std::nullopt;
  }
}

void Driver::release(const Route& route) {
  cache_.demote(route.key);
  if (listener_ != nullptr) listener_->released(route);
}

void Driver::adopt(const Route& route, std::string snapshot) {
  if (options_.snapshots) cache_.add(route.key, std::move(snapshot));
}

}  // namespace playprobe
