#include "playprobe/models/compute/compute.h"

#include <cstdlib>
#include <cstring>
#include <new>

#include "playprobe/envs/cuda_batch.h"
#include "playprobe/models/compute/flush_to_zero.h"

#ifdef PLAYPROBE_CUDA
#include "playprobe/envs/batch/cuda_device.cuh"
#endif

namespace playprobe {
namespace {

constexpr std::size_t kAlignment = 64;  // Which also fixes how loops are cut into vectors.

}  // namespace

Compute::Compute(Device device, std::uint32_t threads)
    : device_(device), threads_(on_gpu() ? 1 : threads), sums_(threads_) {
  if (on_gpu()) {
    if (const auto reason = why_no_cuda()) throw Error(*reason);
    parts_ = allocate(sizeof(PartSums));
  }
  if (threads_ > 1) pool_ = std::make_unique<BatchPool>(threads_, threads_);
  totals_ = allocate(kMaxSums * sizeof(double));
}

std::uint32_t Compute::split(std::size_t count, std::size_t grain, const Range& work) {
  const auto parts =
      static_cast<std::uint32_t>(std::clamp<std::size_t>(count / grain, 1, threads_));
  const auto do_part = [&](std::uint32_t part) {
    [[maybe_unused]] const FlushToZero flush;
    if (part < parts) work(part, count * part / parts, count * (part + 1) / parts);
  };
  if (parts == 1) {
    do_part(0);
  } else {
    pool_->run(std::ref(do_part));
  }
  return parts;
}

std::shared_ptr<void> Compute::allocate(std::size_t bytes) const {
  std::shared_ptr<void> memory;
#ifdef PLAYPROBE_CUDA
  if (on_gpu()) {
    void* address = nullptr;
    check_cuda(cudaMalloc(&address, bytes));
    memory.reset(address, cudaFree);
  }
#endif
  if (!on_gpu()) {
    memory.reset(std::aligned_alloc(kAlignment, (bytes / kAlignment + 1) * kAlignment), std::free);
    if (memory == nullptr) throw std::bad_alloc();
  }
  zero(memory.get(), bytes);
  return memory;
}

void Compute::zero(void* memory, std::size_t bytes) const {
  if (bytes == 0) return;
#ifdef PLAYPROBE_CUDA
  if (on_gpu()) return check_cuda(cudaMemsetAsync(memory, 0, bytes));
#endif
  std::memset(memory, 0, bytes);
}

void Compute::copy(void* to, const void* from, std::size_t bytes) const {
  if (bytes == 0) return;
#ifdef PLAYPROBE_CUDA
  // From one place on the GPU to another, this too is only queued.
  if (on_gpu()) return check_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
#endif
  std::memcpy(to, from, bytes);
}

}  // namespace playprobe
