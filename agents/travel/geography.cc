#include "playprobe/agents/travel/geography.h"

#include <algorithm>
#include <cmath>

#include "playprobe/kg/words/words.h"

namespace playprobe {
namespace {

// What is learned is bounded, and a step that changes more than this many facts shows a view.
constexpr std::size_t kMostShifts = 20'000;
constexpr std::size_t kMostTransitions = 100'000;
constexpr std::size_t kMostChangesOfMove = 24;
// After this many steps the lie of the land is known, and only some steps are looked at.
constexpr std::uint64_t kStepsToLearn = 20'000;
constexpr std::uint64_t kSeldomLooked = 16;
constexpr std::size_t kFewestRooms = 4;
constexpr std::size_t kMostRoomsCounted = 256;
constexpr double kFarthestCoordinate = 1e12;
// Three of the eight directions go each way along an axis, and there may be a jump each way.
constexpr std::ptrdiff_t kMostMovesOnAxis = 8;

bool action_names_fact(std::string_view action, std::string_view fact) {
  const std::vector<std::string> said = words_of(action);
  return std::ranges::any_of(
      words_of(fact.substr(fact.rfind('.') + 1)), [&](const std::string& word) {
        return word.size() > 2 && std::ranges::any_of(said, [&](const std::string& other) {
                 return key_of(other) == key_of(word);
               });
      });
}

}  // namespace

bool Geography::learn(const Driver& driver) {
  ++steps_;
  if (steps_ > kStepsToLearn && steps_ % kSeldomLooked != 0) return false;
  const ActionId action = driver.route().actions.back();
  if (driver.changes().size() <= kMostChangesOfMove) {
    for (const FactChange& change : driver.changes()) {
      if (change.id <= kTruncated) continue;
      if (axes_.empty()) note_room(change, action);
      if (change.before.is_text() || change.after.is_text() || shift_count_ == kMostShifts)
        continue;
      const double amount = change.after.number() - change.before.number();
      const auto [entry, added] = shifts_[change.id].try_emplace(action, Shift{amount});
      shift_count_ += added ? 1 : 0;
      Shift& shift = entry->second;
      const Vocabulary& names = driver.vocabulary();
      if (added) shift.is_named = action_names_fact(names.actions[action], names.facts[change.id]);
      // The first was an exception.
      if (2 * shift.as_usual < shift.count) shift = {amount, shift.is_named};
      ++shift.count;
      shift.as_usual += same(Value::real(amount), Value::real(shift.usual)) ? 1 : 0;
    }
  }
  if (steps_ < next_decision_) return false;
  next_decision_ = steps_ + steps_ / 2;
  return decide();
}

void Geography::note_room(const FactChange& change, ActionId action) {
  RoomEvidence& evidence = rooms_[change.id];
  evidence.without_text += change.after.is_text() ? 0 : 1;
  if (evidence.values.size() < kMostRoomsCounted) evidence.values.insert(change.after.hash());
  const Hash key = mix(mix(change.id, change.before.hash()), action);
  if (const auto known = next_values_.find(key); known != next_values_.end()) {
    ++(known->second == change.after.hash() ? evidence.foreseen : evidence.unforeseen);
    const Hash last = std::exchange(next_values_[mix(~change.id, action)], change.after.hash());
    evidence.foreseen_by_action += last == change.after.hash() ? 1 : 0;
  } else if (next_values_.size() < kMostTransitions) {
    next_values_.emplace(key, change.after.hash());
  }
}

// To pick a thing up and to put it down also undo each other, at no price.
bool Geography::is_stock(FactId fact) const {
  const auto& shifts = shifts_.at(fact);
  const auto is_steady = [](const auto& each) { return each.second.is_steady(); };
  return std::ranges::count_if(shifts, is_steady) > kMostMovesOnAxis ||
         std::ranges::any_of(shifts, [](const auto& each) { return each.second.is_named; });
}

// Buying and selling also undo each other, but they do not cost the same, as two moves do.
bool Geography::has_price(FactId fact, ActionId up, ActionId down) const {
  const auto& own = shifts_.at(fact);
  return std::ranges::any_of(shifts_, [&](const auto& other) {
    const auto goes = [&](ActionId action, double way) {
      const auto shift = other.second.find(action);
      return shift != other.second.end() && shift->second.usual * way > 0 &&
             10 * shift->second.count >= 9 * own.at(action).count;
    };
    return other.first != fact && (goes(up, -1) != goes(down, -1) || goes(up, 1) != goes(down, 1));
  });
}

std::optional<Geography::Axis> Geography::axis_of(FactId fact) const {
  std::uint64_t changes = 0;
  std::uint64_t steady = 0;
  std::optional<Axis> axis;
  const auto& shifts = shifts_.at(fact);
  for (const auto& [up, rise] : shifts) {
    changes += rise.count;
    if (!rise.is_steady()) continue;
    steady += rise.count;
    if (rise.usual <= 0 || (axis && axis->unit <= rise.usual)) continue;
    for (const auto& [down, fall] : shifts) {
      if (fall.is_steady() && same(Value::real(rise.usual), Value::real(-fall.usual)) &&
          !has_price(fact, up, down)) {
        axis = {fact, rise.usual};
      }
    }
  }
  const auto evidence = rooms_.find(fact);  // A flag has too few values.
  const bool wide = evidence != rooms_.end() && evidence->second.values.size() > 3;
  return wide && 5 * steady >= 4 * changes ? axis : std::nullopt;
}

std::optional<FactId> Geography::likeliest_room() const {
  std::optional<FactId> room;
  std::size_t most = kFewestRooms - 1;
  for (const auto& [fact, evidence] : rooms_) {
    if (evidence.values.size() <= most ||
        evidence.foreseen < 4 * evidence.unforeseen + kFewestRooms)
      continue;
    if (3 * evidence.foreseen_by_action > 2 * evidence.foreseen) continue;
    if (20 * evidence.without_text > evidence.foreseen) continue;
    most = evidence.values.size();
    room = fact;
  }
  return room;
}

bool Geography::decide() {
  std::vector<std::pair<std::uint64_t, Axis>> found;
  for (const auto& [fact, shifts] : shifts_) {
    if (is_stock(fact)) continue;
    const auto known = std::ranges::find(axes_, fact, &Axis::fact);
    const auto axis = known != axes_.end() ? std::optional(*known) : axis_of(fact);
    if (!axis) continue;
    std::uint64_t changes = 0;
    for (const auto& [action, shift] : shifts) changes += shift.count;
    found.emplace_back(changes, *axis);
  }
  std::ranges::stable_sort(found, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<Axis> axes;
  for (std::size_t i = 0; found.size() > 1 && i < std::min(found.size(), Spot().size()); ++i)
    axes.push_back(found[i].second);
  std::ranges::sort(axes, {}, &Axis::fact);

  std::map<ActionId, Spot> shifts;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    for (const auto& [action, shift] : shifts_.at(axes[i].fact)) {
      if (shift.is_steady()) shifts[action][i] = std::llround(shift.usual / axes[i].unit);
    }
  }
  moves_.clear();
  for (const auto& [action, shift] : shifts) moves_.push_back({action, shift});

  const std::optional<FactId> room = axes.empty() ? likeliest_room() : std::nullopt;
  const bool changed = axes != axes_ || room != room_;
  axes_ = std::move(axes);
  room_ = room;
  return changed;
}

bool Geography::is_place(FactId fact) const {
  return room_ == fact || std::ranges::find(axes_, fact, &Axis::fact) != axes_.end();
}

Spot Geography::spot(const Facts& facts) const {
  Spot spot{};
  if (room_) spot[0] = static_cast<std::int64_t>(facts[*room_].hash() >> 8U);
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const Value value = facts[axes_[i].fact];
    const double steps = value.is_text() ? 0 : value.number() / axes_[i].unit;
    if (std::abs(steps) < kFarthestCoordinate) spot[i] = std::llround(steps);
  }
  return spot;
}

const Geography::Move* Geography::move_of(ActionId action) const {
  const auto found = std::ranges::find(moves_, action, &Move::action);
  return found == moves_.end() ? nullptr : &*found;
}

}  // namespace playprobe
