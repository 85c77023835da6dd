// What a network is given: rows of sparse features, of plain values, or frames. Pointers are the
// device's.
#pragma once

#include <cstddef>
#include <cstdint>

#include "playprobe/runtime/host_device.h"

namespace playprobe {

// One input that is not zero.
struct Feature {
  std::uint32_t slot;
  float value;
};

struct Inputs {
  std::uint32_t count = 0;
  // The stored rows to take: those listed, or else `count` from `first` on.
  const std::uint32_t* rows = nullptr;
  std::uint32_t first = 0;

  const Feature* features = nullptr;  // Rows of `width`, valid up to `lengths`.
  const std::uint32_t* lengths = nullptr;
  std::uint32_t width = 0;
  std::uint32_t slots = 0;  // Every slot is below this, and the others cost nothing.
  float unit = 0;  // If not zero, every feature has this value, and none is in a row twice.

  // Rows of `slots`, in place of features. Only a user's own network takes listed rows of these.
  const float* values = nullptr;

  const std::uint8_t* frames = nullptr;  // Rows laid out as in a Frame.
  const float* mean_frame = nullptr;     // Taken off each of them.
  // If there, a row with a hash for each of a frame's patches, so that equal ones are read once.
  const std::uint64_t* patch_keys = nullptr;

  PLAYPROBE_HD std::size_t row(std::size_t i) const {
    return rows != nullptr ? rows[i] : first + i;
  }
  Inputs part(std::uint32_t begin, std::uint32_t size) const {
    Inputs inputs = listed(rows == nullptr ? nullptr : rows + begin, size);
    inputs.first += begin;
    return inputs;
  }
  Inputs listed(const std::uint32_t* some, std::uint32_t size) const {
    Inputs inputs = *this;
    inputs.rows = some;
    inputs.count = size;
    return inputs;
  }
};

}  // namespace playprobe
