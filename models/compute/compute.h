// Where learning happens: on CPU threads or on a GPU. Work is written once, as a body that does
// one element and compiles for both. Each body is listed once in a .cu file; see launch.cuh.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "playprobe/envs/batch/batch.h"
#include "playprobe/envs/batch/thread_pool.h"
#include "playprobe/models/compute/lanes.h"

namespace playprobe {

inline constexpr int kMaxSums = 8;

// Where a GPU's warps leave their shares of some sums.
struct PartSums {
  static constexpr std::size_t kParts = 1024;
  float sums[kMaxSums][kParts];
  unsigned blocks_done;
};

template <class Body>
void launch_each(std::size_t count, const Body& body);
template <class Body>
void launch_rows(std::size_t count, const Body& body);
template <class Body>
void launch_sum(std::size_t count, const Body& body, PartSums* parts, double* totals);

// Sets how many threads LibTorch may use for the calling thread's work.
void use_torch_threads(std::uint32_t threads);
// Why LibTorch cannot work on a GPU here, with the fix; or nothing if it can.
std::optional<std::string> why_torch_has_no_gpu();

// On a GPU, work is only queued, on CUDA's default stream, and `copy` waits for it.
class Compute {
 public:
  using Range = std::function<void(std::uint32_t part, std::size_t begin, std::size_t end)>;

  explicit Compute(Device device = Device::kCpu, std::uint32_t threads = 1);

  bool on_gpu() const { return device_ == Device::kCuda; }
  std::uint32_t threads() const { return threads_; }

  // Calls `body(i)` for each i below `count`, in any order. A thread is worth waking for
  // Body::kGrain of them.
  template <class Body>
  void each(std::size_t count, const Body& body) {
#ifdef PLAYPROBE_CUDA
    if (on_gpu()) return launch_each(count, body);
#endif
    split(count, Body::kGrain, [&body](std::uint32_t, std::size_t begin, std::size_t end) {
      const Body own = body;  // The compiler then knows that its stores leave this alone.
      for (std::size_t i = begin; i < end; ++i) own(i);
    });
  }

  // As `each`, for a `body(i, lanes)` that goes along a row of memory; see lanes.h.
  template <class Body>
  void rows(std::size_t count, const Body& body) {
#ifdef PLAYPROBE_CUDA
    if (on_gpu()) return launch_rows(count, body);
#endif
    split(count, Body::kGrain, [&body](std::uint32_t, std::size_t begin, std::size_t end) {
      const Body own = body;
      for (std::size_t i = begin; i < end; ++i) own(i, OneLane());
    });
  }

  // As `each`, for a `body(i, sums)` that adds to Body::kSums numbers. They are added to `totals`,
  // which is on the device, in a fixed order.
  template <class Body>
  void sum(std::size_t count, const Body& body, double* totals) {
    static_assert(Body::kSums <= kMaxSums);
#ifdef PLAYPROBE_CUDA
    if (on_gpu()) return launch_sum(count, body, static_cast<PartSums*>(parts_.get()), totals);
#endif
    const auto add_up = [this, &body](std::uint32_t part, std::size_t begin, std::size_t end) {
      const Body own = body;
      float sums[Body::kSums] = {};
      for (std::size_t i = begin; i < end; ++i) own(i, sums);
      std::copy_n(sums, Body::kSums, sums_[part].begin());
    };
    const std::uint32_t parts = split(count, Body::kGrain, add_up);
    for (std::uint32_t part = 0; part < parts; ++part) {
      for (int i = 0; i < Body::kSums; ++i) totals[i] += sums_[part][i];
    }
  }

  // The same, brought to the host.
  template <class Body>
  std::array<double, Body::kSums> total(std::size_t count, const Body& body) {
    std::array<double, Body::kSums> totals{};
    zero(totals_.get(), sizeof totals);
    sum(count, body, static_cast<double*>(totals_.get()));
    copy(totals.data(), totals_.get(), sizeof totals);
    return totals;
  }

  // Gives each CPU thread a range of at least `grain`, and returns how many there were.
  std::uint32_t split(std::size_t count, std::size_t grain, const Range& work);

  std::shared_ptr<void> allocate(std::size_t bytes) const;  // Zeroed.
  void zero(void* memory, std::size_t bytes) const;
  void copy(void* to, const void* from, std::size_t bytes) const;  // Either may be the host's.

 private:
  Device device_;
  std::uint32_t threads_;
  std::unique_ptr<BatchPool> pool_;
  std::vector<std::array<float, kMaxSums>> sums_;  // By part.
  std::shared_ptr<void> parts_;                    // The same on a GPU.
  std::shared_ptr<void> totals_;
};

// Zeroed memory on the device.
template <class T>
class DeviceArray {
 public:
  DeviceArray(const Compute& compute, std::size_t size)
      : compute_(&compute),
        size_(size),
        memory_(size == 0 ? nullptr : compute.allocate(size * sizeof(T))) {}

  T* data() const { return static_cast<T*>(memory_.get()); }  // Null if it is empty.
  std::size_t size() const { return size_; }

  void clear() { compute_->zero(data(), size_ * sizeof(T)); }
  // Both concern its first elements.
  std::vector<T> read(std::size_t count = ~std::size_t{0}) const {
    std::vector<T> values(std::min(count, size_));
    compute_->copy(values.data(), data(), values.size() * sizeof(T));
    return values;
  }
  void write(std::span<const T> values) {
    if (values.size() > size_) throw Error("the stored model does not fit its own settings");
    compute_->copy(data(), values.data(), values.size_bytes());
  }

 private:
  const Compute* compute_;
  std::size_t size_;
  std::shared_ptr<void> memory_;
};

}  // namespace playprobe
