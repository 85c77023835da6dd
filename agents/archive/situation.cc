#include "playprobe/agents/archive/situation.h"

#include <utility>

namespace playprobe {
namespace {

constexpr std::uint32_t kSeldom = 4;
// Hunger grows whatever is played. A change is an action's doing if it is this much likelier then.
constexpr double kLift = 2;

}  // namespace

void Situation::update(const Driver& driver) {
  const Route& route = driver.route();
  if (route.key == route_key_ && driver.steps() == driver_steps_ && driver.stepped() == stepped_) {
    return;
  }
  stepped_ = driver.stepped();
  const bool follows =
      stepped_ &&
      route.key == mix(route_key_, driver.vocabulary().actions.hash(route.actions.back()));
  route_key_ = route.key;
  driver_steps_ = driver.steps();

  profiles_.learn(driver, follows);
  if (std::exchange(revision_, profiles_.revision()) == profiles_.revision() && follows) {
    for (const FactChange& change : driver.changes()) {
      count(change.id, change.before, -1);
      count(change.id, change.after, 1);
    }
  } else {
    worth_ = 0;
    state_ = context_ = 0;
    for (const Fact& fact : driver.now().facts.all()) count(fact.id, fact.value, 1);
  }

  gain_ = 0;
  changed_ = surprising_ = false;
  path_ = 0;
  effects_.clear();
  if (stepped_) judge_step(driver);
}

// The summaries are sums over facts, so that a step costs only as much as it changes.
void Situation::count(FactId id, Value value, int sign) {
  const FactRole role = profiles_[id].role;
  if (!value || role == FactRole::kSignal || role == FactRole::kClock) return;
  const auto times = static_cast<Hash>(sign);
  const Hash graded = feature(id, value);
  worth_ += static_cast<double>(sign) * profiles_.worth(id, value);
  state_ += times * graded;
  if (role == FactRole::kMode) {
    context_ += times * graded;
  } else if (role != FactRole::kPosition) {
    context_ += times * mix(id, 1);
  }
}

void Situation::judge_step(const Driver& driver) {
  const ActionId action = driver.route().actions.back();
  if (action >= action_counts_.size()) action_counts_.resize(driver.vocabulary().actions.size());
  const double plays = ++action_counts_[action];
  const double other_plays = static_cast<double>(profiles_.steps()) - plays;

  for (const FactChange& change : driver.changes()) {
    const FactProfile& fact = profiles_[change.id];
    if (fact.role == FactRole::kSignal || fact.role == FactRole::kClock) continue;
    changed_ = true;
    const std::size_t way = rises(change) ? 1 : 0;
    const Hash effect = mix(mix(change.id, way), action);
    const double caused = ++effect_counts_[effect];
    const double by_others = static_cast<double>(fact.moves[way]) - caused;
    if (caused * other_plays < kLift * by_others * plays) continue;
    effects_.push_back(effect);
    gain_ += profiles_.worth(change.id, change.after) - profiles_.worth(change.id, change.before);
    surprising_ |= fact.moves[way] <= kSeldom;
  }

  const Trace& trace = driver.now().trace;
  for (const CallPathId call : trace.calls) path_ += mix(0, 2ULL * call);
  for (const LineId line : trace.lines) path_ += mix(0, 2ULL * line + 1);
}

}  // namespace playprobe
