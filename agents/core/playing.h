// Small steps that every agent takes with a Driver.
#pragma once

#include <optional>
#include <span>

#include "playprobe/envs/core/driver.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

inline bool can_play(const Driver& driver, ActionId action) {
  return driver.can_step() && driver.now().allows(action) && !driver.risky(action);
}

// Says whether it could be played.
inline bool try_step(Driver& driver, ActionId action) {
  const bool playable = can_play(driver, action);
  if (playable) driver.step(action);
  return playable;
}

// Leaves out the actions that cannot be played.
inline void try_steps(Driver& driver, std::span<const ActionId> actions) {
  for (const ActionId action : actions) try_step(driver, action);
}

inline std::optional<ActionId> any_legal_action(const Driver& driver, Random& random) {
  const Outcome& now = driver.now();
  const std::size_t count = now.all_legal ? driver.vocabulary().listed_actions : now.legal.size();
  if (count == 0) return std::nullopt;
  return now.all_legal ? random.below(count) : random.one_of(now.legal);
}

inline Route prefix(const Route& route, std::size_t steps, const Driver& driver) {
  Route start(route.seed);
  for (std::size_t i = 0; i < steps && i < route.actions.size(); ++i)
    start.append(route.actions[i], driver.vocabulary().actions);
  return start;
}

// Goes to the state after so many steps of a route, and says whether play can go on there. It
// leaves a snapshot a little earlier, as the next start is likely to be near.
inline bool go_along(Driver& driver, const Route& route, std::size_t steps) {
  constexpr std::size_t kBetweenSnapshots = 16;
  const Route start = prefix(route, steps, driver);
  const std::size_t earlier = start.actions.size() / kBetweenSnapshots * kBetweenSnapshots;
  if (earlier > 0 && earlier < start.actions.size() && driver.has_snapshots() &&
      driver.snapshot_of(start) == nullptr) {
    driver.go_to(prefix(start, earlier, driver));
  }
  if (!driver.go_to(start) || !driver.can_step()) return false;
  driver.save();
  return true;
}

}  // namespace playprobe
