#include "playprobe/agents/travel/travel_agent.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "playprobe/agents/core/playing.h"

namespace playprobe {
namespace {

constexpr std::size_t kMostSeedsWithSights = 12;
constexpr std::size_t kMostOutposts = 64;
constexpr std::uint64_t kSpotsBetweenOutposts = 6;
constexpr std::size_t kMostSights = 512;
constexpr std::size_t kArrivalsKept = 256;
constexpr std::uint32_t kRareSight = 48;  // Arrivals.
constexpr std::uint32_t kFewArrivals = 12;
// A plan takes an errand to be as dear as a step that works this often.
constexpr float kChanceOfErrand = 0.29F;
constexpr std::uint32_t kErrandSteps = 160;
constexpr std::uint32_t kExpeditionSteps = 240;
constexpr std::uint32_t kMostSpotsSurveyed = 48;
constexpr std::uint32_t kMostActionsTried = 20;
constexpr std::uint32_t kStepsToNeighbour = 8;
constexpr int kMostHelpings = 4;

// These split its effort, and decide no result.
constexpr double kLeastTravel = 0.04;
constexpr double kMostTravel = 0.4;
constexpr double kTravelPatience = 2000;  // Steps.
constexpr double kMostOnward = 0.6;
constexpr double kYieldFading = 0.1;
constexpr float kErrandShare = 0.85F;
constexpr double kPlainSpot = 0.002;
constexpr double kFarthestSpot = 0.1;
constexpr float kWorthToHalveAppeal = 4;
constexpr float kSurveyShare = 0.3F;
constexpr double kUnusedSight = 4;
constexpr float kThoroughShare = 0.3F;
constexpr float kMostCombing = 0.6F;
constexpr float kActionsWorthCombing = 2;  // With more to try on each spot, it combs less.
constexpr std::size_t kMostCombed = 500'000;

Hash sight_key(FactId fact, Value value, bool got) {
  return mix(2 * fact + (got ? 1 : 0), value.is_text() ? value.bits : 0);
}

}  // namespace

double TravelAgent::share() const {
  if (!walker_.map().geography().is_known()) return 0;
  return kLeastTravel + (kMostTravel - kLeastTravel) / (1 + fruitless_ / kTravelPatience);
}

TravelAgent::Sights& TravelAgent::sights_of(const Driver& driver) {
  const Seed seed = walker_.map().geography().is_grid() ? driver.route().seed : 0;
  if (sights_.size() == kMostSeedsWithSights && !sights_.contains(seed))
    sights_.erase(
        std::ranges::min_element(sights_, {}, [](auto& each) { return each.second.size(); }));
  return sights_[seed];
}

void TravelAgent::observe(Driver& driver) {
  const PlayMap& map = walker_.map();
  const Geography& geography = map.geography();
  if (std::exchange(revision_, map.revision()) != map.revision()) {
    sights_.clear();
    outposts_.clear();
    farthest_.clear();
  }
  if (!geography.is_known() || !driver.stepped() || !driver.alive()) return arrival_.reset();
  const ActionId action = driver.route().actions.back();
  const Spot from = geography.spot(driver.before().facts);
  const bool moved = geography.move_of(action) != nullptr || from != walker_.here(driver);
  if (moved) arrival_ = {from, action};
  best_worth_ = std::max(best_worth_, situation_.worth());
  const std::optional<Spot> bearing = new_bearing(driver);
  if (bearing ||
      (geography.is_grid() && map.spots_found() >= spots_at_outpost_ + kSpotsBetweenOutposts))
    note_outpost(driver, bearing);
  by_deeds_.resize(driver.vocabulary().facts.size());
  for (const FactChange& change : driver.changes()) by_deeds_[change.id] += moved ? -1 : 1;
  if (!arrival_ || driver.changes().size() >= kCrowd || situation_.effects().empty()) return;

  Sights& sights = sights_of(driver);
  for (const FactChange& change : driver.changes()) {
    if (!moved && change.before && situation_.gain() > 0) {
      if (const auto used = sights.find(sight_key(change.id, change.before, false));
          used != sights.end())
        used->second.has_given = true;
    }
    if (change.id <= kTruncated || geography.is_place(change.id) || !change.after) continue;
    const bool seen = moved && (change.after.is_text() || !change.before);
    const bool got = !moved && !change.after.is_text() && rises(change) && situation_.gain() > 0;
    if ((!seen && !got) || sights.size() == kMostSights) continue;
    Sight& sight = sights[sight_key(change.id, change.after, got)];
    if (got) sight.gain = change.id;
    if (seen) sight.effect = Effect::of(change);
    note(sight);
  }
}

void TravelAgent::adopt(const Driver& driver) {
  const Geography& geography = walker_.map().geography();
  const std::vector<ActionId>& actions = driver.route().actions;
  if (actions.empty() || geography.move_of(actions.back()) == nullptr) return;
  arrival_ = {walker_.here(driver), actions.back()};
  Sights& sights = sights_of(driver);
  for (const auto& [fact, value] : driver.now().facts.all()) {
    const bool is_sight = fact >= by_deeds_.size() || by_deeds_[fact] <= 0;
    if (fact <= kTruncated || !is_sight || geography.is_place(fact) || sights.size() == kMostSights)
      continue;
    Sight& sight = sights[sight_key(fact, value, false)];
    sight.effect = Effect::of({fact, {}, value});
    if (sight.count < kFewArrivals) note(sight);
  }
  arrival_.reset();
}

void TravelAgent::note(Sight& sight) {
  if (std::ranges::find(sight.arrivals, arrival_->from, &Arrival::from) != sight.arrivals.end())
    return;
  ++sight.count;
  if (sight.arrivals.size() < kArrivalsKept) {
    sight.arrivals.push_back(*arrival_);
  } else {
    sight.arrivals[random_.below(kArrivalsKept)] = *arrival_;
  }
}

std::optional<Spot> TravelAgent::new_bearing(const Driver& driver) {
  const Geography::Move* move = walker_.map().geography().move_of(driver.route().actions.back());
  if (move == nullptr) return std::nullopt;
  const Spot here = walker_.here(driver);
  const std::int64_t along =
      std::inner_product(here.begin(), here.end(), move->shift.begin(), std::int64_t{0});
  std::int64_t& farthest = farthest_.try_emplace(move->action, along - 1).first->second;
  if (along <= farthest) return std::nullopt;
  farthest = along;
  return move->shift;
}

void TravelAgent::note_outpost(Driver& driver, const std::optional<Spot>& bearing) {
  spots_at_outpost_ = walker_.map().spots_found();
  const Sights& sights = sights_of(driver);
  if (bearing)
    std::erase_if(outposts_, [&](const auto& each) { return each.second.bearing == bearing; });
  double appeal = bearing ? kFarthestSpot : kPlainSpot;
  for (const auto& [fact, value] : driver.now().facts.all()) {
    const auto sight = sights.find(sight_key(fact, value, false));
    if (sight != sights.end()) appeal += 1.0 / (kFewArrivals + sight->second.count);
  }
  appeal *= std::exp2(std::min(situation_.worth() - best_worth_, 0.0F) / kWorthToHalveAppeal);
  if (outposts_.size() == kMostOutposts) {
    if (appeal <= outposts_.begin()->first) return;
    outposts_.erase(outposts_.begin());
  }
  outposts_.emplace(appeal, Outpost{driver.save(), bearing});
}

void TravelAgent::play(Driver& driver) {
  const std::uint64_t before = driver.steps();
  const std::uint64_t spots = walker_.map().spots_found();
  const float worth = best_worth_;
  // Pushing on is worth as much of the effort as it finds spots.
  const bool onward = !outposts_.empty() && owed_to_outposts_ >= 0;
  onward ? push_on(driver) : set_out(driver);
  const auto steps = static_cast<double>(driver.steps() - before + 1);
  const auto found = static_cast<double>(walker_.map().spots_found() - spots);
  if (onward) yield_ += kYieldFading * (found / steps - yield_);
  if (!outposts_.empty())
    owed_to_outposts_ +=
        steps * (std::clamp(3 * yield_, kLeastTravel, kMostOnward) - (onward ? 1 : 0));
  fruitless_ = found > 0 || best_worth_ > worth ? 0 : fruitless_ + steps;
}

void TravelAgent::push_on(Driver& driver) {
  auto outpost = outposts_.extract(std::prev(outposts_.end()));
  const auto [start, bearing] = outpost.mapped();
  outpost.key() /= 4;
  if (outpost.key() > kPlainSpot / 64) outposts_.insert(std::move(outpost));
  if (!driver.go_to(start) || !driver.can_step()) return;
  !bearing&& random_.chance(kSurveyShare) ? survey(driver, kMostSpotsSurveyed / 2)
                                          : head_out(driver, kExpeditionSteps / 3, bearing);
}

void TravelAgent::set_out(Driver& driver) {
  const std::optional<Route> start = base_.promising(/*greedy=*/true);
  if (!start || !driver.go_to(*start) || !driver.can_step()) return;
  const Geography& geography = walker_.map().geography();
  const auto deeds =
      static_cast<float>(driver.vocabulary().listed_actions - geography.moves().size());
  if (random_.chance(std::min(kMostCombing, kActionsWorthCombing / (deeds + 1))) && comb(driver))
    return;
  if (!sights_of(driver).empty() && (!geography.is_grid() || random_.chance(kErrandShare))) {
    for (std::uint32_t left = 1 + random_.below(3); left > 0 && driver.can_step(); --left)
      run_errand(driver);
  } else if (geography.is_grid()) {
    head_out(driver, kExpeditionSteps);
  }
}

std::vector<Operator> TravelAgent::errands() const {
  const std::vector<Geography::Move>& moves = walker_.map().geography().moves();
  std::map<Hash, Operator> all;
  for (const auto& [seed, sights] : sights_) {
    for (const auto& [key, sight] : sights) {
      if (sight.effect && !moves.empty())
        all[key] = {moves.front().action, *sight.effect, 1, {}, kChanceOfErrand};
    }
  }
  std::vector<Operator> operators;
  for (const auto& [key, errand] : all) operators.push_back(errand);
  return operators;
}

void TravelAgent::run_errand(const Effect& effect, std::unordered_set<Hash>& tried,
                             Driver& driver) {
  const Sights& sights = sights_of(driver);
  const auto sight = sights.find(sight_key(effect.fact, effect.value, false));
  if (sight == sights.end()) return;
  const Spot here = walker_.here(driver);
  const auto key_of = [&](const Arrival& each) {
    return mix(sight->first, PlayMap::way_key(each.from, each.move));
  };
  const Arrival nearest = std::ranges::min(sight->second.arrivals, {}, [&](const Arrival& each) {
    return std::pair(tried.contains(key_of(each)), steps_between(here, each.from));
  });
  if (tried.insert(key_of(nearest)).second && walker_.walk(nearest.from, driver, kErrandSteps))
    try_step(driver, nearest.move);
}

// Rare sights come first, and places that gave what the player now lacks.
void TravelAgent::run_errand(Driver& driver) {
  const Hash had = belongings(driver);
  const Sight* chosen = nullptr;
  Hash chosen_key = 0;
  double total = 0;
  for (auto& [key, sight] : sights_of(driver)) {
    const Value stock = sight.gain ? driver.now().facts[*sight.gain] : Value();
    const double want = !sight.gain ? 1 : stock.is_text() ? 0 : 4 / (1 + std::abs(stock.number()));
    // What could not be got at before may yield to a new tool.
    const double promise = sight.gain || sight.has_given ? 1 : kUnusedSight;
    const double weight = want * promise / (1.0 + sight.count) / (1.0 + errands_[mix(had, key)]);
    total += weight;
    if (random_.fraction() * total < weight) std::tie(chosen, chosen_key) = std::pair(&sight, key);
  }
  if (chosen == nullptr) return;
  const bool is_first = errands_[mix(had, chosen_key)]++ == 0;
  const Spot here = walker_.here(driver);
  const Arrival arrival =
      std::ranges::min({random_.one_of(chosen->arrivals), random_.one_of(chosen->arrivals),
                        random_.one_of(chosen->arrivals)},
                       {}, [&](const Arrival& each) { return steps_between(here, each.from); });
  const bool is_unused = !chosen->gain && !chosen->has_given && chosen->count <= kRareSight;
  if (!walker_.walk(arrival.from, driver, kErrandSteps) || !try_step(driver, arrival.move)) return;
  rummage(driver, chosen_key, is_first && random_.chance(kThoroughShare));
  if (is_unused && walker_.map().geography().is_grid()) look_around(driver);
}

// What is seen from a spot may lie on any spot beside it.
void TravelAgent::look_around(Driver& driver) {
  if (!driver.can_step() || !driver.has_snapshots()) return;
  Route best = driver.save();
  const Route start = best;
  float worth = situation_.worth();
  const Spot centre = walker_.here(driver);
  for (const std::int64_t across : {-1, 0, 1}) {
    for (const std::int64_t down : {-1, 0, 1}) {
      const Spot spot{centre[0] + across, centre[1] + down, centre[2]};
      if (walker_.map().has_been(start.seed, spot) || !driver.go_to(start)) continue;
      walker_.walk(spot, driver, kStepsToNeighbour);
      if (driver.alive() && situation_.worth() > worth)
        std::tie(best, worth) = std::pair(driver.save(), situation_.worth());
    }
  }
  driver.go_to(best);
}

void TravelAgent::survey(Driver& driver, std::uint32_t spots) {
  while (spots > 0 && walker_.walk_on(driver, kErrandSteps)) --spots;
}

// What the player has done, as against what it happens to see from where it stands.
Hash TravelAgent::belongings(const Driver& driver) const {
  Hash key = driver.route().seed;
  for (const auto& [fact, value] : driver.now().facts.all()) {
    const FactRole role = situation_.profiles()[fact].role;
    if (fact >= by_deeds_.size() || by_deeds_[fact] <= 0 || role == FactRole::kSignal ||
        role == FactRole::kClock)
      continue;
    key += role == FactRole::kMilestone || role == FactRole::kMode ? situation_.feature(fact, value)
                                                                   : mix(fact, 0);
  }
  return key;
}

// Tries every action on each spot, once for each set of belongings, as a key may fit anywhere.
// False if there was nowhere left to go.
bool TravelAgent::comb(Driver& driver) {
  if (combed_.size() > kMostCombed) combed_.clear();
  const Hash had = belongings(driver);
  const auto is_uncombed = [&](const Spot& spot) {
    return !combed_.contains(mix(had, SpotHash()(spot)));
  };
  std::uint32_t spots = 0;
  for (; spots < kMostSpotsSurveyed && belongings(driver) == had &&
         walker_.walk_on(driver, kExpeditionSteps, is_uncombed);
       ++spots) {
    combed_.insert(mix(had, SpotHash()(walker_.here(driver))));
    rummage(driver, 0, /*thorough=*/true);
  }
  return spots > 0;
}

void TravelAgent::head_out(Driver& driver, std::uint32_t most_steps,
                           const std::optional<Spot>& bearing) {
  if (walker_.map().geography().moves().empty()) return;
  const std::vector<Geography::Move>& moves = walker_.map().geography().moves();
  Spot goal = walker_.here(driver);
  for (int part = 0; part < 2; ++part) {
    const Spot& shift = bearing && part == 0 ? *bearing : random_.one_of(moves).shift;
    const std::int64_t length = random_.below(most_steps / (part == 0 ? 2 : 8));
    for (std::size_t axis = 0; axis < goal.size(); ++axis) goal[axis] += length * shift[axis];
  }
  walker_.walk(goal, driver, most_steps);
}

// Tries actions on the spot, and goes on from those that gain something. Unless it is `thorough`,
// only those that have gained something at such a sight, and what opens ways.
void TravelAgent::rummage(Driver& driver, Hash sight, bool thorough) {
  if (!driver.can_step()) return;
  std::vector<ActionId> actions = driver.now().legal;
  const std::uint32_t listed = driver.vocabulary().listed_actions;
  const bool few = (driver.now().all_legal ? listed : actions.size()) <= kMostActionsTried;
  if (driver.now().all_legal || !few) actions.resize(std::min(listed, kMostActionsTried));
  for (ActionId i = 0; i < actions.size(); ++i) {
    if (driver.now().all_legal || !few)
      actions[i] = few ? i : any_legal_action(driver, random_).value_or(0);
    std::swap(actions[i], actions[random_.below(i + 1)]);
  }
  Route here = driver.save();
  const bool can_return = driver.snapshot_of(here) != nullptr;
  const std::optional<Arrival> arrival = arrival_;
  for (const ActionId action : actions) {
    if (walker_.map().geography().move_of(action) != nullptr) continue;
    std::uint32_t& gains = gains_[mix(sight, action)];
    if (!thorough && gains == 0 && action != walker_.map().opener()) continue;
    for (int helping = 0; helping < kMostHelpings && try_step(driver, action); ++helping) {
      if (situation_.gain() <= 0 || !driver.alive()) break;
      ++gains;
      here = driver.save();
    }
    if (can_return && driver.route().key != here.key && !driver.go_to(here)) return;
    arrival_ = arrival;
  }
}

}  // namespace playprobe
