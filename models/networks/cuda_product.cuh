// The product of two matrices on a GPU, with what follows it done in the same kernel. The networks
// are so small that a pass costs more in launches and memory traffic than in arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>

#include "playprobe/envs/batch/cuda_device.cuh"

namespace playprobe {

__host__ __device__ constexpr std::uint32_t parts_of(std::size_t whole, std::size_t part) {
  return static_cast<std::uint32_t>((whole + part - 1) / part);
}

// One side of a product. It is summed over its depth, and its `span` is the result's rows or
// columns. In memory, one or the other runs along a line of `stride` floats.
template <bool kDepthAlongLines>
struct Factor {
  const float* data;
  std::uint32_t span;
  std::uint32_t stride;
};
using ByDepth = Factor<true>;
using BySpan = Factor<false>;

namespace product_detail {

inline constexpr std::uint32_t kThreads = 256;
inline constexpr std::uint32_t kSide = 16;  // Threads along each side of a tile.
inline constexpr std::uint32_t kRowsEach = 4;
inline constexpr std::uint32_t kTileRows = kSide * kRowsEach;
inline constexpr std::uint32_t kTileDepth = 32;

template <std::uint32_t kSpan>
using Tile = float[kTileDepth][kSpan + 4];  // The padding spreads stores over the banks.

// A thread's share of a tile, on its way to shared memory while the tile before is multiplied.
template <bool kDepthAlongLines, std::uint32_t kSpan>
struct Share {
  static constexpr std::uint32_t kCount = kSpan * kTileDepth / kThreads;
  static constexpr std::uint32_t kSector = 8;  // Floats that memory delivers together.

  __device__ static std::uint32_t across(std::uint32_t i) {
    return (threadIdx.x + i * kThreads) / (kDepthAlongLines ? kSector : 1) % kSpan;
  }
  __device__ static std::uint32_t down(std::uint32_t i) {
    const std::uint32_t place = threadIdx.x + i * kThreads;
    return kDepthAlongLines ? place % kSector + place / (kSector * kSpan) * kSector : place / kSpan;
  }

  __device__ void fetch(const Factor<kDepthAlongLines>& factor, std::uint32_t first,
                        std::uint32_t top, std::uint32_t end) {
#pragma unroll
    for (std::uint32_t i = 0; i < kCount; ++i) {
      const std::uint32_t x = first + across(i);
      const std::uint32_t y = top + down(i);
      const std::size_t place = kDepthAlongLines ? std::size_t{x} * factor.stride + y
                                                 : std::size_t{y} * factor.stride + x;
      values[i] = x < factor.span && y < end ? __ldg(factor.data + place) : 0.0F;
    }
  }

  // Returns their sum.
  __device__ float put(Tile<kSpan>& tile) const {
    float sum = 0;
#pragma unroll
    for (std::uint32_t i = 0; i < kCount; ++i) sum += tile[down(i)][across(i)] = values[i];
    return sum;
  }

  float values[kCount];
};

template <std::uint32_t kCount>
struct alignas(4 * kCount) Floats {
  float at[kCount];
};

template <std::uint32_t kColumnsEach, bool kLeft, bool kRight, class Finish>
__global__ void __launch_bounds__(kThreads)
    product_kernel(const Factor<kLeft> left, const Factor<kRight> right, std::uint32_t depth,
                   std::uint32_t depth_each, const Finish finish) {
  constexpr std::uint32_t kTileColumns = kSide * kColumnsEach;
  __shared__ alignas(16) Tile<kTileRows> lefts;
  __shared__ alignas(16) Tile<kTileColumns> rights;
  const std::uint32_t first_row = blockIdx.x * kTileRows;
  const std::uint32_t first_column = blockIdx.y * kTileColumns;
  const std::uint32_t begin = blockIdx.z * depth_each;
  const std::uint32_t end = min(begin + depth_each, depth);
  const std::uint32_t row = threadIdx.x / kSide * kRowsEach;
  const std::uint32_t column = threadIdx.x % kSide * kColumnsEach;

  Share<kLeft, kTileRows> next_left;
  Share<kRight, kTileColumns> next_right;
  next_left.fetch(left, first_row, begin, end);
  next_right.fetch(right, first_column, begin, end);
  float sums[kRowsEach][kColumnsEach] = {};
  float column_sum = 0;
  for (std::uint32_t top = begin; top < end; top += kTileDepth) {
    next_left.put(lefts);
    column_sum += next_right.put(rights);
    __syncthreads();
    if (top + kTileDepth < end) {
      next_left.fetch(left, first_row, top + kTileDepth, end);
      next_right.fetch(right, first_column, top + kTileDepth, end);
    }
#pragma unroll
    for (std::uint32_t k = 0; k < kTileDepth; ++k) {
      const auto a = *reinterpret_cast<const Floats<kRowsEach>*>(&lefts[k][row]);
      const auto b = *reinterpret_cast<const Floats<kColumnsEach>*>(&rights[k][column]);
#pragma unroll
      for (std::uint32_t i = 0; i < kRowsEach; ++i) {
#pragma unroll
        for (std::uint32_t j = 0; j < kColumnsEach; ++j) sums[i][j] += a.at[i] * b.at[j];
      }
    }
    __syncthreads();
  }

  // The results go through shared memory, so that neighbours in a warp finish neighbours in a row.
  __shared__ alignas(16) float results[kTileRows][kTileColumns];
#pragma unroll
  for (std::uint32_t i = 0; i < kRowsEach; ++i) {
#pragma unroll
    for (std::uint32_t j = 0; j < kColumnsEach; ++j) results[row + i][column + j] = sums[i][j];
  }
  __syncthreads();
  const std::uint32_t x = threadIdx.x % kTileColumns;
  if (first_column + x >= right.span) return;
#pragma unroll
  for (std::uint32_t i = 0; i < kRowsEach * kColumnsEach; ++i) {
    const std::uint32_t y = (threadIdx.x + i * kThreads) / kTileColumns;
    if (first_row + y < left.span) finish(first_row + y, first_column + x, results[y][x]);
  }
  if constexpr (Finish::kAddsParts) {
    static_assert(!kRight, "a thread must have fetched from one column alone");
    if (blockIdx.x == 0) finish.add_column_sum(first_column + x, column_sum);
  }
}

}  // namespace product_detail

// Calls `finish(row, column, value)` for each element of the product. If Finish::kAddsParts, a deep
// product is shared out by depth: it is then called for each part, and `finish.add_column_sum` is
// given the sums of `right` over the depth, also in parts.
template <bool kLeft, bool kRight, class Finish>
void multiply(const Factor<kLeft>& left, const Factor<kRight>& right, std::uint32_t depth,
              const Finish& finish) {
  using namespace product_detail;
  constexpr std::uint32_t kWide = 4;
  // Enough to fill a large GPU. It is fixed, so that sums do not depend on the GPU's size.
  constexpr std::uint32_t kBlocks = 256;
  const bool narrow = right.span <= kSide;
  dim3 blocks(parts_of(left.span, kTileRows), narrow ? 1 : parts_of(right.span, kSide * kWide));
  const std::uint32_t parts = Finish::kAddsParts ? parts_of(kBlocks, blocks.x * blocks.y) : 1;
  const std::uint32_t depth_each = parts_of(depth, parts * kTileDepth) * kTileDepth;
  blocks.z = parts_of(depth, depth_each);
  const auto kernel = narrow ? product_kernel<1, kLeft, kRight, Finish>
                             : product_kernel<kWide, kLeft, kRight, Finish>;
  kernel<<<blocks, kThreads>>>(left, right, depth, depth_each, finish);
  check_cuda(cudaGetLastError());
}

}  // namespace playprobe
