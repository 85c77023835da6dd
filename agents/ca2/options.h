// CA2's settings. docs/how-to/ca2.md gives the meaning of each.
#pragma once

#include <cstdint>
#include <string>

#include "playprobe/agents/core/settings_reader.h"
#include "playprobe/envs/core/observation.h"

namespace playprobe::ca2 {

struct Options {
  std::string observe = "state";
  std::string method = "transformer";
  std::string stack = "trace";
  std::uint32_t width = 128;
  std::uint32_t layers = 2;
  std::uint32_t context = 8;

  std::uint32_t batch = 0;  // 0 leaves it to the device.
  float learning_rate = 1.5e-3F;
  std::uint32_t improve = 1;
  std::uint32_t instances = 0;  // 0 leaves it to the game's speed.
  std::uint32_t episodes = 0;   // 0 leaves it to the game's speed and the clock.

  std::uint32_t limit = 200;
  float temperature = 1;
  float pace = 0.3F;
  std::uint32_t attempts = 0;

  Sense sense() const {
    return observe == "frames"  ? Sense::kFrames
           : observe == "facts" ? Sense::kFacts
                                : Sense::kState;
  }
};

Options read_options(const AgentSettings& settings);

}  // namespace playprobe::ca2
