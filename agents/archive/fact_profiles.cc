#include "playprobe/agents/archive/fact_profiles.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace playprobe {
namespace {

constexpr std::int64_t kExactIntegers = 64;
constexpr double kSmallestReal = 1.0 / 64;
constexpr std::uint64_t kEvidence = 12;  // Changes needed to call a fact busy or a clock.
constexpr double kBusyRate = 0.08;
constexpr double kTickRate = 0.9;
constexpr double kWideRange = 12;
// Later names are those of passing things. Leaving them out bounds the size of a kept state.
constexpr FactId kFactsWithWorth = 1024;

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
  if (fact.moves[0] == 0) return FactRole::kMilestone;
  const std::uint64_t changes = fact.moves[0] + fact.moves[1];
  // The margin keeps a fact near the line from changing its role back and forth.
  const bool was_busy = fact.role == FactRole::kMode || fact.role == FactRole::kPosition;
  const double line = (was_busy ? 0.7 : 1.3) * kBusyRate;
  if (changes < kEvidence ||
      static_cast<double>(changes) < line * static_cast<double>(steps - fact.first_step)) {
    return FactRole::kStock;
  }
  return fact.highest - fact.lowest >= kWideRange ? FactRole::kPosition : FactRole::kMode;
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
    if (change.before.is_text() || change.after.is_text()) {
      fact.text = true;
    } else {
      fact.lowest = std::min({fact.lowest, change.before.number(), change.after.number()});
      fact.highest = std::max({fact.highest, change.before.number(), change.after.number()});
    }
    review(fact);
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

void FactProfiles::review(FactProfile& profile) {
  const FactRole role = role_of(profile, steps_);
  if (role == profile.role) return;
  profile.role = role;
  ++revision_;
}

float FactProfiles::worth(FactId id, Value value) const {
  const FactProfile& fact = profiles_[id];
  if (!value || (id >= kFactsWithWorth && !fact.task)) return 0;
  if (fact.task) return 1;
  if (value.is_text() || !(value.number() > 0)) return 0;
  if (fact.role == FactRole::kMilestone) return 1;
  if (fact.role != FactRole::kStock) return 0;
  // The first few of a thing matter most.
  const auto amount = static_cast<float>(std::min(value.number(), 1e6));
  return 1.0F * amount / (amount + 3.0F);
}

FactId FactProfiles::partner(FactId id) const {
  const auto is_position = [&](FactId other) {
    return other < profiles_.size() && profiles_[other].role == FactRole::kPosition;
  };
  if (is_position(id + 1)) return id + 1;
  return is_position(id - 1) ? id - 1 : id;
}

}  // namespace playprobe
