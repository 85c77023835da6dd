#include "playprobe/agents/random.h"

namespace playprobe {

void RandomAgent::play(Driver& driver) {
  constexpr Seed kSeeds = 1'000'000;
  constexpr int kRefusals = 16;
  if (!driver.go_to(Route(static_cast<Seed>(random_() % kSeeds)))) return;
  for (int refused = 0; driver.can_step() && refused < kRefusals;) {
    const Outcome& now = driver.now();
    const ActionId action = now.all_legal ? random_() % driver.vocabulary().listed_actions
                                          : now.legal[random_() % now.legal.size()];
    refused = driver.risky(action) ? refused + 1 : 0;
    if (refused == 0) driver.step(action);
  }
}

}  // namespace playprobe
