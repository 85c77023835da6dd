#include "playprobe/agents/travel/travel_agent.h"

#include <algorithm>
#include <cmath>

#include "playprobe/agents/core/playing.h"

namespace playprobe {
namespace {

constexpr std::size_t kMostSeedsWithSights = 12;
constexpr std::size_t kMostSights = 512;
constexpr std::size_t kArrivalsKept = 12;
constexpr std::uint32_t kErrandSteps = 160;
constexpr std::uint32_t kExpeditionSteps = 240;
constexpr std::uint32_t kMostSpotsSurveyed = 48;
constexpr std::uint32_t kMostActionsTried = 20;
constexpr int kMostHelpings = 4;

// These split its effort, and decide no result.
constexpr double kLeastTravel = 0.03;
constexpr double kMostTravel = 0.3;
constexpr double kTravelPatience = 2000;  // Steps.
constexpr float kOnwardShare = 0.4F;
constexpr float kErrandShare = 0.6F;
constexpr float kSurveyShare = 0.5F;
constexpr float kThoroughShare = 0.25F;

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
  if (std::exchange(revision_, map.revision()) != map.revision()) sights_.clear();
  if (!geography.is_known() || !driver.stepped() || !driver.alive()) return arrival_.reset();
  const ActionId action = driver.route().actions.back();
  const Spot from = geography.spot(driver.before().facts);
  const bool moved = geography.move_of(action) != nullptr || from != walker_.here(driver);
  if (moved) arrival_ = {from, action};
  if (!arrival_ || driver.changes().size() >= kCrowd || situation_.effects().empty()) return;

  Sights& sights = sights_of(driver);
  for (const FactChange& change : driver.changes()) {
    if (change.id <= kTruncated || geography.is_place(change.id) || !change.after) continue;
    const bool seen = moved && (change.after.is_text() || !change.before);
    const bool got = !moved && !change.after.is_text() && rises(change) && situation_.gain() > 0;
    if ((!seen && !got) || sights.size() == kMostSights) continue;
    Sight& sight =
        sights[mix(2 * change.id + (got ? 1 : 0), change.after.is_text() ? change.after.bits : 0)];
    if (got) sight.gain = change.id;
    note(sight);
  }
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

void TravelAgent::play(Driver& driver) {
  const std::optional<Route> start = outpost_ && random_.chance(kOnwardShare)
                                         ? std::exchange(outpost_, {})
                                         : base_.promising(/*greedy=*/true);
  const std::uint64_t before = driver.steps();
  const std::uint64_t spots = walker_.map().spots_found();
  if (!start || !driver.go_to(*start) || !driver.can_step()) return;
  const float worth = situation_.worth();

  const bool grid = walker_.map().geography().is_grid();
  if (!sights_of(driver).empty() && (!grid || random_.chance(kErrandShare))) {
    for (std::uint32_t left = 1 + random_.below(3); left > 0 && driver.can_step(); --left)
      run_errand(driver);
    // What is rare tends to lie near what is rare.
    if (grid && random_.chance(kSurveyShare)) survey(driver, kMostSpotsSurveyed / 2);
  } else if (grid) {
    random_.chance(kSurveyShare) ? survey(driver, kMostSpotsSurveyed) : head_out(driver);
  }

  const bool found = walker_.map().spots_found() > spots;
  const bool richer = situation_.worth() > best_worth_;
  best_worth_ = std::max(best_worth_, situation_.worth());
  fruitless_ = found || richer ? 0 : fruitless_ + static_cast<double>(driver.steps() - before);
  if (found && driver.alive() && situation_.worth() > worth - 1) outpost_ = driver.save();
}

// Rare sights come first, and places that gave what the player now lacks.
void TravelAgent::run_errand(Driver& driver) {
  Sight* chosen = nullptr;
  double total = 0;
  for (auto& [key, sight] : sights_of(driver)) {
    const Value stock = sight.gain ? driver.now().facts[*sight.gain] : Value();
    const double want = !sight.gain ? 1 : stock.is_text() ? 0 : 4 / (1 + std::abs(stock.number()));
    const double weight = want / std::sqrt((1.0 + sight.count) * (4.0 + sight.errands));
    total += weight;
    if (random_.fraction() * total < weight) chosen = &sight;
  }
  if (chosen == nullptr) return;
  ++chosen->errands;
  const Spot here = walker_.here(driver);
  const Arrival arrival =
      std::ranges::min({random_.one_of(chosen->arrivals), random_.one_of(chosen->arrivals),
                        random_.one_of(chosen->arrivals)},
                       {}, [&](const Arrival& each) { return steps_between(here, each.from); });
  if (walker_.walk(arrival.from, driver, kErrandSteps) && try_step(driver, arrival.move))
    rummage(driver);
}

void TravelAgent::survey(Driver& driver, std::uint32_t spots) {
  const bool thorough = random_.chance(kThoroughShare);
  for (; spots > 0 && walker_.walk(std::nullopt, driver, kErrandSteps); --spots) {
    if (thorough) rummage(driver);
  }
}

void TravelAgent::head_out(Driver& driver) {
  const std::vector<Geography::Move>& moves = walker_.map().geography().moves();
  Spot goal = walker_.here(driver);
  for (int part = 0; part < 2; ++part) {
    const Spot& shift = random_.one_of(moves).shift;
    const std::int64_t length = random_.below(kExpeditionSteps / (part == 0 ? 2 : 8));
    for (std::size_t axis = 0; axis < goal.size(); ++axis) goal[axis] += length * shift[axis];
  }
  walker_.walk(goal, driver, kExpeditionSteps);
  rummage(driver);
}

// Tries actions on the spot, and goes on from those that gain something.
void TravelAgent::rummage(Driver& driver) {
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
    for (int helping = 0; helping < kMostHelpings && try_step(driver, action); ++helping) {
      if (situation_.gain() <= 0 || !driver.alive()) break;
      here = driver.save();
    }
    if (can_return && driver.route().key != here.key && !driver.go_to(here)) return;
    arrival_ = arrival;
  }
}

}  // namespace playprobe
