#include "playprobe/agents/archive/fact_profiles.h"

#include <bit>
#include <utility>

namespace playprobe {
namespace {

constexpr std::int64_t kExactIntegers = 64;
constexpr double kSmallestReal = 1.0 / 64;
constexpr std::uint64_t kEvidence = 12;  // Changes needed to call a fact busy or a clock.
// The share of steps that must change a fact for it to be no stock.
constexpr double kBusyAmount = 0.25;
constexpr double kBusyPosition = 0.03;
constexpr double kBusyFlag = 0.005;
constexpr double kTickRate = 0.9;
constexpr double kWideRange = 12;
constexpr double kFarthest = 1e9;
constexpr double kMostPrized = 16;
// Later names are those of passing things. Leaving them out bounds the size of a kept state.
constexpr FactId kFactsWithWorth = 1024;

// A task is often only a badge, while other milestones tend to be tools that open the way on.
constexpr float kTaskWorth = 0.5F;
constexpr double kStockWorth = 1.5;
constexpr double kVitalWorth = 2;

// Keeps the sign, the exponent and the first `digits` binary digits after the point.
std::uint64_t rounded(double x, unsigned digits) {
  return std::bit_cast<std::uint64_t>(x) >> (52 - digits) << (52 - digits);
}

FactRole role_of(const FactProfile& fact, std::uint64_t steps) {
  if (fact.task) return FactRole::kMilestone;
  if (fact.chances >= kEvidence &&
      static_cast<double>(fact.ticks) >= kTickRate * static_cast<double>(fact.chances)) {
    return FactRole::kClock;
  }
  if (fact.text) return FactRole::kMode;
  const std::uint64_t changes = fact.moves[0] + fact.moves[1];
  if (2 * fact.moves_in_crowd > changes) return FactRole::kMode;
  if (fact.moves[0] == 0) return FactRole::kMilestone;
  const double range = fact.highest - fact.lowest;
  const bool starts_full = range > 1 && fact.initial > 0 && fact.initial >= fact.highest;
  const bool starts_between = fact.initial > fact.lowest && !starts_full;
  double busy_rate = kBusyAmount;
  if (range <= 1) busy_rate = kBusyFlag;
  if (range >= kWideRange) busy_rate = starts_between ? kBusyPosition : kBusyAmount / 2;
  // The margin keeps a fact near the line from changing its role back and forth.
  busy_rate *= fact.role == FactRole::kMode || fact.role == FactRole::kPosition ? 0.8 : 1.2;
  if (changes < kEvidence ||
      static_cast<double>(changes) < busy_rate * static_cast<double>(steps - fact.first_step)) {
    return starts_full ? FactRole::kVital : FactRole::kStock;
  }
  return range >= kWideRange ? FactRole::kPosition : FactRole::kMode;
}

}  // namespace

std::uint64_t grade(Value value, FactRole role) {
  if (value.is_text()) return static_cast<std::uint64_t>(value.bits);
  const double x = value.number();
  if (std::abs(x) < kSmallestReal) return 0;
  if (role == FactRole::kClock) return rounded(x, 2);
  if (value.kind == Value::Kind::kReal) return rounded(x, std::abs(x) < 4 ? 2 : 4);
  return rounded(x, std::abs(x) <= kExactIntegers ? 6 : 4);
}

void FactProfiles::learn(const Driver& driver, bool follows) {
  meet_new_facts(driver.vocabulary());
  if (driver.route().actions.empty()) {
    for (const Fact& fact : driver.now().facts.all()) {
      if (fact.value.is_text()) continue;
      profiles_[fact.id].initial = std::max(profiles_[fact.id].initial, fact.value.number());
    }
  }
  if (!driver.stepped()) return;

  ++steps_;
  const ActionId action = driver.route().actions.back();
  const bool switched = follows && action != last_action_;
  last_action_ = action;
  if (switched) {
    for (const FactId id : last_changed_) ++profiles_[id].chances;
  }
  last_changed_.clear();
  for (const FactChange& change : driver.changes()) {
    if (change.id <= kTruncated) continue;
    FactProfile& fact = profiles_[change.id];
    if (fact.last_step == 0) fact.first_step = steps_ - 1;
    if (switched && fact.last_step != 0 && fact.last_step + 1 == steps_) ++fact.ticks;
    fact.last_step = steps_;
    last_changed_.push_back(change.id);
    ++fact.moves[rises(change) ? 1 : 0];
    if (driver.changes().size() >= kCrowd) ++fact.moves_in_crowd;
    if (change.before.is_text() || change.after.is_text()) {
      fact.text = true;
    } else {
      fact.lowest = std::min({fact.lowest, change.before.number(), change.after.number()});
      fact.highest = std::max({fact.highest, change.before.number(), change.after.number()});
    }
    review(change.id);
  }
}

void FactProfiles::meet_new_facts(const Vocabulary& vocabulary) {
  if (profiles_.size() < vocabulary.facts.size()) {
    profiles_.resize(vocabulary.facts.size());
    for (const FactId id : {kReward, kDone, kTruncated}) profiles_[id].role = FactRole::kSignal;
  }
  for (; tasks_ < vocabulary.tasks.size(); ++tasks_) {
    const auto id = vocabulary.facts.find(vocabulary.tasks[tasks_]);
    if (id && *id > kTruncated) profiles_[*id].task = true;
  }
}

void FactProfiles::review(FactId id) {
  FactProfile& profile = profiles_[id];
  const FactRole role = role_of(profile, steps_);
  if (role == profile.role) return;
  profile.role = role;
  ++revision_;
  std::erase(axes_, id);
  if (role == FactRole::kPosition && axes_.size() < Place().size()) axes_.push_back(id);
}

Place FactProfiles::place(std::span<const Fact> facts) const {
  Place place{};
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const auto fact = std::partition_point(facts.begin(), facts.end(),
                                           [&](const Fact& f) { return f.id < axes_[axis]; });
    if (fact == facts.end() || fact->id != axes_[axis] || fact->value.is_text()) continue;
    const double value = fact->value.number();
    if (std::abs(value) < kFarthest) place[axis] = static_cast<float>(value);
  }
  return place;
}

void FactProfiles::prize(std::span<const FactId> facts) {
  for (FactId id = 0; id < profiles_.size(); ++id) {
    const bool prized = std::ranges::find(facts, id) != facts.end();
    if (std::exchange(profiles_[id].prized, prized) != prized) ++revision_;
  }
}

float FactProfiles::worth(FactId id, Value value) const {
  const FactProfile& fact = profiles_[id];
  if (fact.task) return value ? kTaskWorth : 0;
  if (id >= kFactsWithWorth || value.is_text() || !(value.number() > 0)) return 0;
  if (fact.prized && (fact.role == FactRole::kMilestone || fact.role == FactRole::kStock)) {
    return static_cast<float>(std::min(value.number(), kMostPrized));
  }
  // Both curves are steepest near zero: the first few of a thing matter most.
  const double amount = std::min(value.number(), kFarthest);
  switch (fact.role) {
    case FactRole::kMilestone:
      return 1;
    case FactRole::kStock:
      return static_cast<float>(kStockWorth * amount / (amount + 4));
    case FactRole::kVital: {
      const double left = amount / std::min(fact.initial, kFarthest);
      return static_cast<float>(kVitalWorth * 1.7 * left / (left + 0.7));
    }
    default:
      return 0;
  }
}

FactId FactProfiles::partner(FactId id) const {
  const auto is_position = [&](FactId other) {
    return other < profiles_.size() && profiles_[other].role == FactRole::kPosition;
  };
  if (is_position(id + 1)) return id + 1;
  return is_position(id - 1) ? id - 1 : id;
}

}  // namespace playprobe
