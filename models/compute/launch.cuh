// Makes kernels of the bodies that Compute runs.
#pragma once

#include "playprobe/envs/batch/cuda_device.cuh"
#include "playprobe/models/compute/compute.h"

namespace playprobe {

inline constexpr unsigned kBodyThreads = 128;
inline constexpr unsigned kBodyWarps = kBodyThreads / WarpLanes::kLanes;

template <class Body>
__global__ void __launch_bounds__(kBodyThreads) each_kernel(std::size_t count, const Body body) {
  const std::size_t i = std::size_t{blockIdx.x} * kBodyThreads + threadIdx.x;
  if (i < count) body(i);
}

template <class Body>
__global__ void __launch_bounds__(kBodyThreads) rows_kernel(std::size_t count, const Body body) {
  const std::size_t i = std::size_t{blockIdx.x} * kBodyWarps + threadIdx.x / WarpLanes::kLanes;
  if (i < count) body(i, WarpLanes());
}

// The block that ends last adds up what all the warps found, so the order of adding is fixed.
template <class Body>
__global__ void __launch_bounds__(kBodyThreads)
    sum_kernel(std::size_t count, const Body body, PartSums* parts, double* totals) {
  float sums[Body::kSums] = {};
  for (std::size_t i = std::size_t{blockIdx.x} * kBodyThreads + threadIdx.x; i < count;
       i += std::size_t{gridDim.x} * kBodyThreads) {
    body(i, sums);
  }
  const unsigned warp = threadIdx.x / WarpLanes::kLanes;
  for (int i = 0; i < Body::kSums; ++i) {
    const float sum = WarpLanes::sum(sums[i]);
    if (WarpLanes::lane() == 0) parts->sums[i][blockIdx.x * kBodyWarps + warp] = sum;
  }
  __threadfence();
  __syncthreads();
  const unsigned others = gridDim.x - 1;
  const bool last = threadIdx.x == 0 && atomicInc(&parts->blocks_done, others) == others;
  if (__syncthreads_or(last) == 0) return;
  for (unsigned i = warp; i < Body::kSums; i += kBodyWarps) {
    double sum = 0;
#pragma unroll 8
    for (unsigned part = WarpLanes::lane(); part < gridDim.x * kBodyWarps;
         part += WarpLanes::kLanes) {
      sum += __ldcg(&parts->sums[i][part]);
    }
    sum = WarpLanes::sum(sum);
    if (WarpLanes::lane() == 0) totals[i] += sum;
  }
}

template <class Body>
void launch_each(std::size_t count, const Body& body) {
  each_kernel<<<count / kBodyThreads + 1, kBodyThreads>>>(count, body);
  check_cuda(cudaGetLastError());
}

template <class Body>
void launch_rows(std::size_t count, const Body& body) {
  rows_kernel<<<count / kBodyWarps + 1, kBodyThreads>>>(count, body);
  check_cuda(cudaGetLastError());
}

template <class Body>
void launch_sum(std::size_t count, const Body& body, PartSums* parts, double* totals) {
  const std::size_t blocks = std::min(count / kBodyThreads + 1, PartSums::kParts / kBodyWarps);
  sum_kernel<<<blocks, kBodyThreads>>>(count, body, parts, totals);
  check_cuda(cudaGetLastError());
}

}  // namespace playprobe

#define PLAYPROBE_EACH_KERNEL(Body) template void launch_each(std::size_t, const Body&)
#define PLAYPROBE_ROWS_KERNEL(Body) template void launch_rows(std::size_t, const Body&)
#define PLAYPROBE_SUM_KERNEL(Body) \
  template void launch_sum(std::size_t, const Body&, PartSums*, double*)
