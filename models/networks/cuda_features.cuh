// A network's first layer on a GPU, forward and back. It touches only the inputs that are set.
#pragma once

#include "playprobe/models/compute/lanes.h"
#include "playprobe/models/networks/cuda_product.cuh"
#include "playprobe/models/networks/inputs.h"

namespace playprobe {

// A gradient that many threads add to. Whole numbers give one sum in any order, where floats would
// not, so training repeats from its seed. It holds up to 8 million, in steps of 10^-12.
struct FixedSum {
  static constexpr float kScale = 0x1p40F;

  __device__ void add(float value) {
    atomicAdd(&units, static_cast<unsigned long long>(__float2ll_rn(value * kScale)));
  }
  __device__ float take() {
    const auto sum = static_cast<long long>(units);
    units = 0;
    return static_cast<float>(sum) / kScale;
  }

  unsigned long long units;
};

namespace features_detail {

inline constexpr std::uint32_t kWarp = WarpLanes::kLanes;
inline constexpr std::uint32_t kColumnsEach = 4;  // Of a lane, a warp apart.
inline constexpr std::uint32_t kColumns = kWarp * kColumnsEach;
inline constexpr std::uint32_t kForwardWarps = 4;
inline constexpr std::uint32_t kBackwardWarps = 16;
inline constexpr std::uint32_t kRowWords = 4;  // A block goes back over this many times 32 inputs,
inline constexpr std::uint32_t kRows = kRowWords * 32;
inline constexpr std::uint32_t kSlots = 2048;  // and at most this many slots.

// A warp for each input adds up the weights of its features.
__global__ void __launch_bounds__(kForwardWarps* kWarp)
    forward_kernel(const Inputs inputs, const float* __restrict__ bias, std::uint32_t width,
                   float leak, float* __restrict__ out) {
  const std::size_t i = std::size_t{blockIdx.x} * kForwardWarps + threadIdx.x / kWarp;
  if (i >= inputs.count) return;
  const std::uint32_t lane = WarpLanes::lane();
  const std::uint32_t column = blockIdx.y * kColumns + lane;
  const auto inside = [&](std::uint32_t j) { return column + j * kWarp < width; };
  float sums[kColumnsEach];
#pragma unroll
  for (std::uint32_t j = 0; j < kColumnsEach; ++j) {
    sums[j] = inside(j) ? bias[column + j * kWarp] : 0;
  }
  const std::size_t row = inputs.row(i);
  const std::uint32_t length = inputs.lengths[row];
  for (std::uint32_t first = 0; first < length; first += kWarp) {
    const Feature own =
        first + lane < length ? inputs.features[row * inputs.width + first + lane] : Feature{};
    const std::uint32_t count = min(length - first, kWarp);
#pragma unroll 4
    for (std::uint32_t k = 0; k < count; ++k) {
      const float* const weights = bias + (__shfl_sync(~0U, own.slot, k) + 1) * width + column;
      const float value = __shfl_sync(~0U, own.value, k);
#pragma unroll
      for (std::uint32_t j = 0; j < kColumnsEach; ++j) {
        if (inside(j)) sums[j] += value * weights[j * kWarp];
      }
    }
  }
#pragma unroll
  for (std::uint32_t j = 0; j < kColumnsEach; ++j) {
    if (inside(j)) out[i * width + column + j * kWarp] = sums[j] * (sums[j] > 0 ? 1 : leak);
  }
}

// A block notes, for each of its slots, which of its inputs have it set. A warp then adds up those
// inputs' errors, so that a slot which most of them have costs one atomic addition and not a
// hundred. The bias counts as a slot before the first, which all have. Blocks share out the slots
// in turn, since the common ones are those with low numbers.
__global__ void __launch_bounds__(kBackwardWarps* kWarp)
    backward_kernel(const Inputs inputs, const float* __restrict__ errors, std::uint32_t width,
                    FixedSum* bias) {
  __shared__ alignas(16) std::uint32_t havers[kSlots][kRowWords];
  const std::uint32_t lane = WarpLanes::lane();
  const std::uint32_t warp = threadIdx.x / kWarp;
  const std::uint32_t shares = gridDim.z;  // A power of two.
  const int shift = __ffs(shares) - 1;
  const std::uint32_t slots = (inputs.slots >> shift) + 1;
  for (std::uint32_t i = threadIdx.x; i < slots * kRowWords; i += blockDim.x) {
    havers[i / kRowWords][i % kRowWords] = 0;
  }
  __syncthreads();

  const std::size_t first = std::size_t{blockIdx.x} * kRows;
  constexpr std::uint32_t kThreadsEach = kBackwardWarps * kWarp / kRows;
  if (const std::uint32_t i = threadIdx.x / kThreadsEach; first + i < inputs.count) {
    const auto note = [&](std::uint32_t slot) {
      if ((slot & (shares - 1)) != blockIdx.z) return;
      atomicOr(&havers[slot >> shift][i / 32], 1U << (i % 32));
    };
    note(0);
    const std::size_t row = inputs.row(first + i);
    const std::uint32_t length = inputs.lengths[row];
    const Feature* const features = inputs.features + row * inputs.width;
#pragma unroll 8
    for (std::uint32_t k = threadIdx.x % kThreadsEach; k < length; k += kThreadsEach) {
      note(__ldg(&features[k].slot) + 1);
    }
  }
  __syncthreads();

  const std::uint32_t column = blockIdx.y * kColumns + lane;
  const auto inside = [&](std::uint32_t j) { return column + j * kWarp < width; };
  errors += first * width + column;
  for (std::uint32_t own = warp; own < slots; own += kBackwardWarps) {
    const AnyChunk rows = *reinterpret_cast<const AnyChunk*>(havers[own]);
    if ((rows.words[0] | rows.words[1] | rows.words[2] | rows.words[3]) == 0) continue;
    float sums[kColumnsEach] = {};
#pragma unroll
    for (std::uint32_t word = 0; word < kRowWords; ++word) {
      for (std::uint32_t rest = rows.words[word]; rest != 0; rest &= rest - 1) {
        const float* const error = errors + (word * 32 + __ffs(rest) - 1) * width;
#pragma unroll
        for (std::uint32_t j = 0; j < kColumnsEach; ++j) {
          if (inside(j)) sums[j] += error[j * kWarp];
        }
      }
    }
    const std::uint32_t slot = own * shares + blockIdx.z;
    const float value = slot == 0 ? 1 : inputs.unit;
#pragma unroll
    for (std::uint32_t j = 0; j < kColumnsEach; ++j) {
      if (inside(j)) bias[slot * width + column + j * kWarp].add(value * sums[j]);
    }
  }
}

}  // namespace features_detail

// In both, `bias` is followed by a row of `width` weights for each slot.
inline void add_up_features(const Inputs& inputs, const float* bias, std::uint32_t width,
                            float leak, float* out) {
  using namespace features_detail;
  const dim3 blocks(parts_of(inputs.count, kForwardWarps), parts_of(width, kColumns));
  forward_kernel<<<blocks, kForwardWarps * kWarp>>>(inputs, bias, width, leak, out);
  check_cuda(cudaGetLastError());
}

// Only for inputs that have a `unit`.
inline void add_up_errors(const Inputs& inputs, const float* errors, std::uint32_t width,
                          FixedSum* bias) {
  using namespace features_detail;
  constexpr std::uint32_t kBlocks = 256;    // Enough to fill a large GPU.
  constexpr std::uint32_t kMostShares = 8;  // Each reads all the features again.
  dim3 blocks(parts_of(inputs.count, kRows), parts_of(width, kColumns));
  while (inputs.slots / blocks.z >= kSlots ||
         (blocks.x * blocks.y * blocks.z < kBlocks && blocks.z < kMostShares)) {
    blocks.z *= 2;
  }
  backward_kernel<<<blocks, kBackwardWarps * kWarp>>>(inputs, errors, width, bias);
  check_cuda(cudaGetLastError());
}

}  // namespace playprobe
