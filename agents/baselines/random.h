// The baseline: whole episodes of uniformly random legal actions, each on a new seed.
#pragma once

#include <optional>
#include <random>

#include "playprobe/agents/core/agent.h"
#include "playprobe/agents/core/bookmark.h"

namespace playprobe {

// What every agent that plays whole episodes starts them with.
Route random_start(std::mt19937_64& random);
// A legal action that is not risky, unless those are hard to find.
std::optional<ActionId> random_safe_action(const Driver& driver, auto&& random) {
  constexpr int kAttempts = 16;
  const Outcome& now = driver.now();
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const ActionId action = now.all_legal ? random() % driver.vocabulary().listed_actions
                                          : now.legal[random() % now.legal.size()];
    if (!driver.risky(action)) return action;
  }
  return std::nullopt;
}

class RandomAgent final : public Agent {
 public:
  explicit RandomAgent(std::uint64_t seed) : random_(seed) {}
  void play(Driver& driver) override;

 private:
  std::mt19937_64 random_;
  Bookmark bookmark_;
};

}  // namespace playprobe
