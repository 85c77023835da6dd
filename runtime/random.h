// Random draws that cost about a nanosecond and are the same with every standard library.
#pragma once

#include <cstddef>
#include <cstdint>

#include "playprobe/runtime/hash.h"

namespace playprobe {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix(1, seed)) {}

  std::uint64_t roll() { return mix(0, state_ += 0x9e3779b97f4a7c15ULL); }
  // For `count` up to 2^32.
  std::uint32_t below(std::size_t count) {
    return static_cast<std::uint32_t>(((roll() >> 32U) * count) >> 32U);
  }
  float fraction() { return static_cast<float>(roll() >> 40U) * 0x1p-24F; }
  bool chance(float probability) { return fraction() < probability; }
  const auto& one_of(const auto& list) { return list[below(list.size())]; }

 private:
  std::uint64_t state_;
};

}  // namespace playprobe
