#include "playprobe/agents/random.h"

namespace playprobe {

std::optional<ActionId> random_safe_action(const Driver& driver, std::mt19937_64& random) {
  constexpr int kAttempts = 16;
  const Outcome& now = driver.now();
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const ActionId action = now.all_legal ? random() % driver.vocabulary().listed_actions
                                          : now.legal[random() % now.legal.size()];
    if (!driver.risky(action)) return action;
  }
  return std::nullopt;
}

Route random_start(std::mt19937_64& random) {
  constexpr Seed kSeeds = 1'000'000;
  return Route(static_cast<Seed>(random() % kSeeds));
}

void RandomAgent::play(Driver& driver) {
  if (!bookmark_.resume(driver) && !driver.go_to(random_start(random_))) return;
  while (driver.can_step()) {
    const auto action = random_safe_action(driver, random_);
    if (!action) return;
    driver.step(*action);
  }
  bookmark_.place(driver);
}

}  // namespace playprobe
