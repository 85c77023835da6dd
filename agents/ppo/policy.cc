#include "playprobe/agents/ppo/policy.h"

#include <spdlog/fmt/fmt.h>

#include "playprobe/models/networks/actor_critic.h"

namespace playprobe::ppo {
namespace {

constexpr std::uint32_t kMaxChoices = 10'000;
constexpr std::uint32_t kSlotsPerReading = 32;
constexpr std::uint32_t kFewestSlots = 4096;
constexpr std::uint32_t kMostSlots = 49'152;

}  // namespace

Policy new_policy(const Options& options, const BatchShape& game, std::uint64_t seed) {
  if (game.actions > kMaxChoices) {
    throw Error(
        fmt::format("ppo chooses among at most {} actions, and this game lists {}: use "
                    "the archive agent",
                    kMaxChoices, game.actions));
  }
  NetworkShape shape{.hidden = options.hidden, .outputs = game.actions + kValueHeads};
  if (game.frame_height != 0) {
    shape.frame_height = game.frame_height;
    shape.frame_width = game.frame_width;
    shape.patch = options.patch;
    shape.channels = options.channels;
  } else {
    // A row of Readings has room for twice what the game showed at first.
    const std::uint32_t spare = game.observation_type == ObservationType::kReading ? 2 : 1;
    shape.slots =
        std::clamp(game.observation_size / spare * kSlotsPerReading, kFewestSlots, kMostSlots);
  }
  return {shape, seed, {Lexicon(shape.slots)}};
}

}  // namespace playprobe::ppo
