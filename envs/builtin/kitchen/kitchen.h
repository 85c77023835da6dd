// The kitchen as a built-in game: the Spec that flat_step.h describes. It compiles as device code.
#pragma once

#include <cstdint>
#include <string_view>

#include "playprobe/envs/builtin/kitchen/picture.h"
#include "playprobe/envs/builtin/kitchen/step.h"
#include "playprobe/envs/builtin/kitchen/words.h"

namespace playprobe {
namespace kitchen {
class Commands;
class Display;
}  // namespace kitchen

struct Kitchen {
  using View = kitchen::View;
  using State = kitchen::State;
  using World = NoWorld;
  using Rules = kitchen::Rules;
  using Event = kitchen::Event;
  using Picture = kitchen::Picture;
  using Commands = kitchen::Commands;
  using Display = kitchen::Display;

  static constexpr std::string_view kName = "kitchen";
  static constexpr int kVersions = kitchen::kLastVersion;
  static constexpr const auto& kKeys = kitchen::kKeyNames;
  static constexpr std::uint32_t kMaxCalls = 16;
  static constexpr std::uint32_t kMaxEvents = 5;

  static Rules rules(int version, BugSet bugs) { return kitchen::make_rules(version, bugs); }

  PLAYPROBE_HD static void reset(const Rules& rules, State& state, World& /*world*/,
                                 std::uint32_t seed) {
    kitchen::start_shift(rules, state, seed);
  }
  PLAYPROBE_HD static void step(auto& turn, std::uint32_t key) {
    kitchen::press_key(turn, static_cast<kitchen::Key>(key));
  }
};

}  // namespace playprobe
