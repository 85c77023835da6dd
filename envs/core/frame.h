// A picture of a game.
#pragma once

#include <cstdint>
#include <vector>

namespace playprobe {

struct Frame {
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::vector<std::uint8_t> pixels;  // By row, then column, then red, green and blue.

  void serialize(auto& archive) { archive(height, width, pixels); }
};

}  // namespace playprobe
