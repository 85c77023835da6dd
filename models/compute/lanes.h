// The threads that share one row of work: one on the CPU, a warp on a GPU. A row's elements lie
// side by side, so a warp that takes them in turn reads and writes whole lines of memory.
#pragma once

#include <cstdint>

#include "playprobe/runtime/host_device.h"

namespace playprobe {

// Of the lanes for which something holds.
struct LaneCount {
  std::uint32_t before;  // This one.
  std::uint32_t all;
};

// Every lane must make the same calls of `count`, `sum` and `wait`.
struct OneLane {
  static constexpr std::uint32_t kLanes = 1;

  PLAYPROBE_HD static std::uint32_t lane() { return 0; }
  PLAYPROBE_HD static LaneCount count(bool holds) { return {0, holds ? 1U : 0U}; }
  PLAYPROBE_HD static float sum(float value) { return value; }
  PLAYPROBE_HD static void wait() {}
  // To a number of this row's, which other lanes may add to as well.
  PLAYPROBE_HD static void add(float& sum, float value) { sum += value; }
  // Sets a bit in a word of this row's, and says whether this lane was the one to do so.
  PLAYPROBE_HD static bool claim(std::uint32_t& word, std::uint32_t bit) {
    if ((word & bit) != 0) return false;
    word |= bit;
    return true;
  }
};

#ifdef __CUDACC__
struct WarpLanes {
  static constexpr std::uint32_t kLanes = 32;

  __device__ static std::uint32_t lane() { return threadIdx.x % kLanes; }
  __device__ static LaneCount count(bool holds) {
    const std::uint32_t lanes = __ballot_sync(~0U, holds);
    return {static_cast<std::uint32_t>(__popc(lanes & ((1U << lane()) - 1))),
            static_cast<std::uint32_t>(__popc(lanes))};
  }
  template <class Number>
  __device__ static Number sum(Number value) {
    for (int apart = kLanes / 2; apart > 0; apart /= 2) value += __shfl_xor_sync(~0U, value, apart);
    return value;
  }
  __device__ static void wait() { __syncwarp(); }
  __device__ static void add(float& sum, float value) { atomicAdd(&sum, value); }
  __device__ static bool claim(std::uint32_t& word, std::uint32_t bit) {
    return (word & bit) == 0 && (atomicOr(&word, bit) & bit) == 0;
  }
};
#endif

}  // namespace playprobe
