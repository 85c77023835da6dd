#include "playprobe/agents/travel/play_map.h"

#include <algorithm>
#include <queue>

namespace playprobe {
namespace {

constexpr std::size_t kMostWorlds = 12;
constexpr std::size_t kMostSpots = 50'000;  // In one world.
constexpr std::size_t kMostExits = 32;
constexpr std::size_t kMostSpotsSearched = 4000;

// In steps. A wall is dear and not forbidden, since a creature or a shut door looks just like one.
constexpr float kUnknownWay = 1.3F;
constexpr float kWayToOpen = 3;
constexpr float kWall = 40;
constexpr float kDeadly = 1e6F;
// A state that is richer by about one tool may get past what an earlier one could not.
constexpr float kWorthOfTool = 1;

Spot shifted(Spot spot, const Spot& shift) {
  for (std::size_t i = 0; i < spot.size(); ++i) spot[i] += shift[i];
  return spot;
}

}  // namespace

PlayMap::World& PlayMap::enter(Seed seed) {
  if (recent_.empty() || recent_.back() != seed) {
    std::erase(recent_, seed);
    recent_.push_back(seed);
  }
  if (recent_.size() > kMostWorlds) {
    // The world that is known least is lost at the least cost.
    const auto size = [&](Seed each) { return worlds_[each].exits.size(); };
    const auto least =
        std::ranges::min_element(recent_.begin(), recent_.begin() + kMostWorlds / 2, {}, size);
    worlds_.erase(*least);
    recent_.erase(least);
  }
  return worlds_[seed];
}

void PlayMap::observe(const Driver& driver) {
  if (!driver.stepped() || driver.crash()) return refusal_.reset();
  if (geography_.learn(driver)) {
    worlds_.clear();
    recent_.clear();
    ++revision_;
  }
  if (!geography_.is_known()) return;
  World& world = enter(world_of(driver.route().seed));
  const Spot from = geography_.spot(driver.before().facts);
  const Spot to = geography_.spot(driver.now().facts);
  if (geography_.is_grid()) note_opening(driver.route().actions.back(), from != to);
  if (world.exits.size() >= kMostSpots) return;
  note_way(world, from, to, driver);
  spots_found_ += driver.alive() && world.exits.try_emplace(to).second ? 1 : 0;
}

void PlayMap::note_way(World& world, const Spot& from, const Spot& to, const Driver& driver) {
  const ActionId action = driver.route().actions.back();
  const Geography::Move* move = geography_.move_of(action);
  std::vector<Exit>& exits = world.exits[from];
  auto exit = std::ranges::find(exits, action, &Exit::action);
  if (exit == exits.end()) {
    const bool leads_somewhere_new = from != to && std::ranges::count(exits, to, &Exit::to) == 0;
    if (exits.size() == kMostExits || (move == nullptr && !leads_somewhere_new)) return;
    exit = exits.insert(exit, {action, from != to ? to : shifted(from, move->shift)});
  }
  if (from == to) {
    ++exit->refused;
    if (move != nullptr) world.walls.insert(exit->to);
  } else if (driver.now().facts[kDone]) {
    ++exit->deaths;
  } else {
    ++exit->passed;
    exit->to = to;
  }
}

void PlayMap::note_opening(ActionId action, bool moved) {
  if (geography_.move_of(action) == nullptr) {
    if (refusal_ && !refusal_->then) {
      refusal_->then = action;
    } else {
      refusal_.reset();
    }
    return;
  }
  if (refusal_ && refusal_->then && refusal_->move == action) {
    Opening& opening = openings_[*refusal_->then];
    ++opening.tried;
    opening.opened += moved ? 1 : 0;
  }
  refusal_ = moved ? std::nullopt : std::optional(Refusal{action, {}});
}

std::optional<ActionId> PlayMap::opener() const {
  constexpr float kLeastSuccess = 0.04F;
  constexpr std::uint32_t kDoubt = 10;  // Tries added, so that one lucky try does not lead.
  std::optional<ActionId> best;
  float highest = kLeastSuccess;
  for (const auto& [action, opening] : openings_) {
    const float success =
        static_cast<float>(opening.opened) / static_cast<float>(opening.tried + kDoubt);
    if (success > highest) std::tie(best, highest) = std::pair(action, success);
  }
  return best;
}

void PlayMap::note_stuck(Seed seed, const Spot& from, ActionId action, float worth) {
  std::vector<Exit>& exits = enter(world_of(seed)).exits[from];
  const auto exit = std::ranges::find(exits, action, &Exit::action);
  if (exit == exits.end()) return;
  ++exit->stuck;
  exit->worth_when_stuck = std::max(exit->worth_when_stuck, worth);
}

float PlayMap::cost_of(const Exit& exit, float worth, bool can_open) const {
  if (exit.passed > 0) {
    const auto failed = static_cast<float>(exit.refused + exit.deaths);
    return 1 + (kWayToOpen - 1) * failed / (failed + static_cast<float>(exit.passed));
  }
  if (exit.deaths > 0) return kDeadly;
  const bool is_shut = exit.stuck > 0 && worth < exit.worth_when_stuck + kWorthOfTool;
  return can_open && !is_shut ? kWayToOpen * static_cast<float>(1 + exit.stuck)
                              : kWall * static_cast<float>(1 + exit.stuck);
}

void PlayMap::each_way(const World& world, const Spot& from, float worth, bool can_open,
                       const auto& visit) const {
  static const std::vector<Exit> none;
  const auto known = world.exits.find(from);
  const std::vector<Exit>& exits = known == world.exits.end() ? none : known->second;
  for (const Exit& exit : exits) visit(Leg{exit.action, exit.to}, cost_of(exit, worth, can_open));
  for (const auto& [action, shift] : geography_.moves()) {
    if (std::ranges::find(exits, action, &Exit::action) != exits.end()) continue;
    const Spot to = shifted(from, shift);
    const bool walled = world.walls.contains(to) && !world.exits.contains(to);
    visit(Leg{action, to}, !walled ? kUnknownWay : can_open ? 2 * kWayToOpen : kWall / 2);
  }
}

std::vector<PlayMap::Leg> PlayMap::path(const Journey& journey) const {
  struct Reached {
    float cost = 0;
    Spot from{};
    ActionId action = 0;
  };
  static const World unknown;
  const auto found = worlds_.find(world_of(journey.seed));
  const World& world = found == worlds_.end() ? unknown : found->second;
  const bool can_open = opener().has_value();
  const auto rest = [&](const Spot& spot) {
    const bool measurable = journey.to && geography_.is_grid();
    return measurable ? kUnknownWay * static_cast<float>(steps_between(spot, *journey.to)) : 0;
  };

  std::unordered_map<Spot, Reached, SpotHash> reached{{journey.from, {}}};
  using Entry = std::pair<float, Spot>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  open.emplace(rest(journey.from), journey.from);
  Spot end = journey.from;
  while (!open.empty() && reached.size() < kMostSpotsSearched) {
    const float promise = open.top().first;
    const Spot here = open.top().second;
    open.pop();
    const float cost = reached[here].cost;
    if (promise > cost + rest(here)) continue;
    const bool arrived =
        journey.to ? here == *journey.to
                   : here != journey.from &&
                         (!world.exits.contains(here) || (journey.wanted && journey.wanted(here)));
    if (arrived || rest(here) < rest(end)) end = here;
    if (arrived) break;
    each_way(world, here, journey.worth, can_open, [&](const Leg& leg, float price) {
      if (price >= kDeadly || journey.barred.contains(way_key(here, leg.action))) return;
      const Reached way{cost + price, here, leg.action};
      const auto [entry, added] = reached.try_emplace(leg.to, way);
      if (!added && entry->second.cost <= way.cost) return;
      entry->second = way;
      open.emplace(way.cost + rest(leg.to), leg.to);
    });
  }
  std::vector<Leg> legs;
  for (; end != journey.from; end = reached[end].from) legs.push_back({reached[end].action, end});
  std::ranges::reverse(legs);
  return legs;
}

}  // namespace playprobe
