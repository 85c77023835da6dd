// What code needs to be compiled for the CPU and, under a CUDA compiler, for the GPU too.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define PLAYPROBE_HD __host__ __device__
#else
#define PLAYPROBE_HD
#endif

namespace playprobe {

// For moving any flat object by words. On a GPU, `memcpy` knows no alignment and moves bytes.
using AnyWord [[gnu::may_alias]] = std::uint32_t;
struct [[gnu::may_alias]] alignas(16) AnyChunk {
  std::uint32_t words[4];
};

// The place of a set bit, in a number that has one.
PLAYPROBE_HD inline int lowest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

PLAYPROBE_HD inline int highest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(bits));
#else
  return 63 - __builtin_clzll(bits);
#endif
}

}  // namespace playprobe
