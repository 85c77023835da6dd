#include "playprobe/agents/baselines/random.h"

namespace playprobe {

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
