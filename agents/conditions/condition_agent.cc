// Chooses the comparison and the tactic. The tactics themselves are in tactics.cc.
#include "playprobe/agents/conditions/condition_agent.h"

#include <algorithm>
#include <cmath>

#include "playprobe/agents/archive/words.h"

namespace playprobe {
namespace {

// These split its effort, and decide no result. A comparison's weight halves once it has had so
// many steps without coming nearer.
constexpr double kAimedPatience = 3000;
constexpr double kOtherPatience = 150;
constexpr double kShortPatience = 500;
constexpr double kOtherWeight = 0.1;
constexpr double kEchoWeight = 0.1;
constexpr double kLeastConditionShare = 0.02;
constexpr double kMostUnaimedShare = 0.2;
constexpr double kMostAimedShare = 0.35;
constexpr double kMostShareForOneTarget = 0.8;
constexpr std::array kTacticShares{2.0, 3.0, 2.0, 1.0, 1.0, 3.0, 1.0, 1.5, 2.0, 6.0, 0.5};
constexpr double kCostOfTurn = 3;  // In steps.

}  // namespace

ConditionAgent::ConditionAgent(const Company& company, const Aims& aims, const Naming& naming,
                               std::uint64_t seed)
    : company_(company),
      aims_(aims),
      random_(seed),
      phrases_(naming, random_),
      share_(kLeastConditionShare) {}

void ConditionAgent::observe(Driver& driver) {
  phrases_.observe(driver);
  if (!driver.stepped() || company_.situation.effects().empty()) return;
  const ActionId action = driver.route().actions.back();
  if (action >= is_effective_.size()) is_effective_.resize(action + 1);
  if (!is_effective_[action]) effective_.push_back(action);
  is_effective_[action] = true;
}

// Null for play that follows no comparison.
Approach* ConditionAgent::choose() {
  Approach* chosen = nullptr;
  double total = kEchoWeight / (1 + echoed_ / kAimedPatience);
  double aimed = 0;
  for (Approach& approach : company_.approaches.all()) {
    if (!approach.open || !approach.best.exists()) {
      if (const auto effort = efforts_.find(&approach); effort != efforts_.end()) {
        graphs_ -= effort->second.graph ? 1 : 0;
        efforts_.erase(effort);
      }
      continue;
    }
    if (slow_resets_ && approach.best.route.actions.empty()) continue;
    Effort& effort = efforts_[&approach];
    if (std::exchange(effort.gains, approach.gains) != approach.gains) effort.fruitless /= 4;
    // One that nothing has ever brought nearer may have no way to be neared.
    const bool promises = approach.aimed && approach.gains > 0;
    const double patience = promises ? kAimedPatience
                            : approach.aimed || approach.kind == Approach::kRefusal
                                ? kShortPatience
                                : kOtherPatience;
    const double weight =
        (approach.aimed || (approach.kind == Approach::kRefusal && approach.gains > 0)
             ? 1
             : kOtherWeight) /
        (1 + effort.fruitless / patience);
    aimed += promises ? weight : 0;
    total += weight;
    if (random_.fraction() * total < weight) chosen = &approach;
  }
  // Even a guard that has long held out is what the job is waiting for.
  share_ = kLeastConditionShare +
           std::max((aims_.targets.size() == 1 ? kMostShareForOneTarget : kMostAimedShare) *
                        std::min(std::sqrt(std::sqrt(aimed)), 1.0),
                    kMostUnaimedShare * total / (total + 1));
  return chosen;
}

bool ConditionAgent::applies(Tactic tactic, const Approach& approach, const Driver& driver) const {
  constexpr std::size_t kMostGraphs = 6;
  if (approach.best.route.actions.empty()) return tactic == kReseed;
  if (approach.kind == Approach::kRefusal)
    return tactic == kStockUp || (tactic == kMutate && effective_.size() < kFewActions);
  switch (tactic) {
    case kPlan:
    case kSupply:
      return approach.link.has_value();
    case kClimb:
      return approach.ladder.size() > 1;
    case kDeliver:
      return approach.link && approach.ready;
    case kExhaust:
      return approach.aimed && driver.has_snapshots() &&
             (efforts_.at(&approach).graph || graphs_ < kMostGraphs);
    case kReseed:
      return !slow_resets_;
    default:
      return true;
  }
}

void ConditionAgent::play(Driver& driver) {
  const std::uint64_t before = driver.steps();
  const auto spent = [&] { return static_cast<double>(driver.steps() - before) + kCostOfTurn; };
  Approach* const approach = choose();
  if (approach == nullptr) {
    echo(driver);
    echoed_ += spent();
    return;
  }
  Effort& effort = efforts_[approach];
  std::optional<Tactic> tactic;
  for (std::uint8_t i = 0; i < kTactics; ++i) {
    const auto each = static_cast<Tactic>(i);
    if (applies(each, *approach, driver) && (!tactic || effort.due[each] < effort.due[*tactic]))
      tactic = each;
  }
  if (!tactic) return;
  // One that did not apply has not been saving up its turns.
  for (double& due : effort.due) due = std::max(due, effort.due[*tactic]);

  const std::uint64_t gains = approach->gains;
  use(*tactic, *approach, effort, driver);
  const bool gained = approach->gains != gains;
  effort.fruitless += spent();
  effort.due[*tactic] += spent() / kTacticShares[*tactic] / (gained ? 8 : 1);
  if (gained) driver.save();
}

void ConditionAgent::use(Tactic tactic, Approach& approach, Effort& effort, Driver& driver) {
  switch (tactic) {
    case kExtend:
      return extend(approach, driver);
    case kMutate:
      return mutate(approach, driver);
    case kRepeat:
      return repeat(approach, effort, driver);
    case kEnter:
      return enter(approach, driver);
    case kPlan:
      return plan(approach, driver);
    case kClimb:
      return climb(approach, driver);
    case kStockUp:
      return stock_up(approach, driver);
    case kSupply:
      return supply(approach, effort, driver);
    case kDeliver:
      return deliver(approach, driver);
    case kExhaust:
      return exhaust(approach, effort, driver);
    default:
      return reseed(approach, driver);
  }
}

}  // namespace playprobe
