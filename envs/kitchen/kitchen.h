// The kitchen as a built-in game: the Spec that flat_step.h describes. It compiles as device code.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "playprobe/envs/kitchen/step.h"
#include "playprobe/envs/kitchen/words.h"

namespace playprobe {
namespace kitchen {
class Commands;
class Display;
}  // namespace kitchen

struct Kitchen {
  using State = kitchen::State;
  using Rules = kitchen::Rules;
  using Event = kitchen::Event;
  using Commands = kitchen::Commands;
  using Display = kitchen::Display;

  static constexpr std::string_view kName = "kitchen";
  static constexpr int kVersions = kitchen::kLastVersion;
  static constexpr const auto& kKeys = kitchen::kKeyNames;
  static constexpr std::uint32_t kMaxCalls = 16;
  static constexpr std::uint32_t kMaxEvents = 5;
  static constexpr std::uint32_t kObservationSize = sizeof(kitchen::View);

  static Rules rules(int version, BugSet bugs) { return kitchen::make_rules(version, bugs); }

  PLAYPROBE_HD static void reset(const Rules& rules, State& state, std::uint32_t seed) {
    kitchen::start_shift(rules, state, seed);
  }
  PLAYPROBE_HD static void step(auto& turn, std::uint32_t key) {
    kitchen::press_key(turn, static_cast<kitchen::Key>(key));
  }
  PLAYPROBE_HD static void observe(const State& state, std::uint8_t* bytes) {
    memcpy(bytes, static_cast<const kitchen::View*>(&state), kObservationSize);
  }
};

}  // namespace playprobe
