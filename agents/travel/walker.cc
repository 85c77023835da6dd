#include "playprobe/agents/travel/walker.h"

#include "playprobe/agents/core/playing.h"

namespace playprobe {
namespace {

// So many ways may fail in a row. After that the player is asleep, or shut in.
constexpr int kMostFailures = 8;
// Guesses at an opener grow rare once there have been about this many for each action.
constexpr std::uint32_t kGuessesPerAction = 4;

}  // namespace

bool Walker::go(PlayMap::Journey journey, Driver& driver, std::uint32_t most_steps) {
  journey.seed = driver.route().seed;
  const std::uint64_t end = driver.steps() + most_steps;
  const std::uint64_t revision = map_.revision();
  const std::uint64_t found = map_.spots_found();
  const auto arrived = [&] {
    if (journey.to) return here(driver) == *journey.to;
    return map_.spots_found() > found || (journey.wanted && journey.wanted(here(driver)));
  };
  const auto goes_on = [&] {
    return !arrived() && driver.can_step() && driver.steps() < end && revision == map_.revision();
  };
  for (int failures = 0; goes_on() && failures < kMostFailures;) {
    journey.from = here(driver);
    journey.worth = situation_.worth();
    const std::vector<PlayMap::Leg> legs = map_.path(journey);
    if (legs.empty()) break;
    for (auto leg = legs.begin(); leg != legs.end() && goes_on(); ++leg) {
      const Spot from = here(driver);
      if (pass(*leg, driver)) {
        failures = 0;
        continue;
      }
      ++failures;
      journey.barred.insert(PlayMap::way_key(from, leg->action));
      if (here(driver) == from) map_.note_stuck(journey.seed, from, leg->action, journey.worth);
      break;
    }
  }
  return arrived() && driver.alive();
}

bool Walker::pass(const PlayMap::Leg& leg, Driver& driver) {
  const Spot from = here(driver);
  if (try_step(driver, leg.action) && here(driver) == from && map_.geography().is_grid()) {
    std::optional<ActionId> opener = map_.opener();
    const std::uint32_t enough = kGuessesPerAction * driver.vocabulary().listed_actions;
    if (random_.below(enough + guesses_ * guesses_ / enough + 1) < (opener ? enough / 8 : enough)) {
      ++guesses_;
      opener = any_legal_action(driver, random_);
    }
    if (opener && map_.geography().move_of(*opener) == nullptr && try_step(driver, *opener))
      try_step(driver, leg.action);
  }
  // A move that ends the game is taken back, as it may have been a step off a cliff.
  if (driver.stepped() && driver.now().facts[kDone] && !driver.crash() && here(driver) != from) {
    go_along(driver, Route(driver.route()), driver.route().actions.size() - 1);
    return false;
  }
  return here(driver) == leg.to;
}

}  // namespace playprobe
