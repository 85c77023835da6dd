// Blockworld as a built-in game: the Spec that flat_step.h describes. It compiles as device code.
#pragma once

#include <cstdint>
#include <string_view>

#include "playprobe/envs/builtin/blockworld/picture.h"
#include "playprobe/envs/builtin/blockworld/step.h"
#include "playprobe/envs/builtin/blockworld/words.h"

namespace playprobe {
namespace blockworld {
class Commands;
class Display;
}  // namespace blockworld

struct Blockworld {
  using View = blockworld::View;
  using State = blockworld::State;
  using World = blockworld::World;
  using Rules = blockworld::Rules;
  using Event = blockworld::Event;
  using Picture = blockworld::Picture;
  using Commands = blockworld::Commands;
  using Display = blockworld::Display;

  static constexpr std::string_view kName = "blockworld";
  static constexpr int kVersions = blockworld::kLastVersion;
  static constexpr const auto& kKeys = blockworld::kKeyNames;
  static constexpr std::uint32_t kMaxCalls = 48;
  static constexpr std::uint32_t kMaxEvents = 24;

  static Rules rules(int version, BugSet bugs) { return blockworld::make_rules(version, bugs); }

  PLAYPROBE_HD static void reset(const Rules& rules, State& state, World& world,
                                 std::uint32_t seed) {
    blockworld::create_world(rules, state, world, seed);
  }
  PLAYPROBE_HD static void step(auto& turn, std::uint32_t key) {
    blockworld::press_key(turn, static_cast<blockworld::Key>(key));
  }
};

}  // namespace playprobe
