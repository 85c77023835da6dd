// Makes kernels of the bodies that Compute runs.
#pragma once

#include "playprobe/envs/cuda_device.cuh"
#include "playprobe/models/compute.h"

namespace playprobe {

inline constexpr unsigned kBodyThreads = 128;

template <class Body>
__global__ void __launch_bounds__(kBodyThreads) each_kernel(std::size_t count, const Body body) {
  const std::size_t i = std::size_t{blockIdx.x} * kBodyThreads + threadIdx.x;
  if (i < count) body(i);
}

template <class Body>
__global__ void __launch_bounds__(kBodyThreads)
    sum_kernel(std::size_t count, const Body body, double* totals) {
  float sums[Body::kSums] = {};
  for (std::size_t i = std::size_t{blockIdx.x} * kBodyThreads + threadIdx.x; i < count;
       i += std::size_t{gridDim.x} * kBodyThreads) {
    body(i, sums);
  }
  for (int i = 0; i < Body::kSums; ++i) {
    for (int apart = warpSize / 2; apart > 0; apart /= 2) {
      sums[i] += __shfl_down_sync(~0U, sums[i], apart);
    }
    if (threadIdx.x % warpSize == 0) atomicAdd(totals + i, static_cast<double>(sums[i]));
  }
}

template <class Body>
void launch_each(std::size_t count, const Body& body) {
  each_kernel<<<count / kBodyThreads + 1, kBodyThreads>>>(count, body);
  check_cuda(cudaGetLastError());
}

template <class Body>
void launch_sum(std::size_t count, const Body& body, double* totals) {
  constexpr std::size_t kMaxBlocks = 1024;  // Their warps queue up to add to the totals.
  const auto blocks = static_cast<unsigned>(std::min(count / kBodyThreads + 1, kMaxBlocks));
  sum_kernel<<<blocks, kBodyThreads>>>(count, body, totals);
  check_cuda(cudaGetLastError());
}

}  // namespace playprobe

#define PLAYPROBE_EACH_KERNEL(Body) template void launch_each(std::size_t, const Body&)
#define PLAYPROBE_SUM_KERNEL(Body) template void launch_sum(std::size_t, const Body&, double*)
