// What every batch on the CPU has: its buffers, its threads, and the checks on its caller.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "playprobe/envs/batch/batch.h"
#include "playprobe/envs/batch/thread_pool.h"

namespace playprobe {

inline constexpr std::uint32_t kMaxBatchThreads = 1024;
inline constexpr std::size_t kMaxBatchBytes = std::size_t{16} << 30U;

class CpuBatch : public Batch {
 public:
  const BatchShape& shape() const final { return shape_; }
  const BatchBuffers& buffers() const final { return buffers_; }
  void reset(Seed seed) final;
  void step() final;
  void finish() final {}
  void set_actions(const ActionArray& actions) final;
  void draw_actions(Seed seed) final;
  void read(const void* buffer, void* out, std::size_t bytes) final;
  std::optional<Frame> frame(std::uint32_t /*row*/) override { return std::nullopt; }

 protected:
  // The instances from `begin` up to `end`, which one thread at a time plays.
  struct Part {
    std::uint32_t number = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  struct Split {
    std::uint32_t grain = 1;             // Parts begin at multiples of this.
    std::uint32_t parts_per_thread = 1;  // More of them even out the threads' work.
  };

  CpuBatch(const BatchOptions& options, const Split& split);
  // A subclass calls this once, from its constructor.
  // `own_bytes` is what it will need for each instance besides the buffers.
  void allocate(const BatchShape& shape, std::size_t own_bytes = 0);

  // For a subclass whose whole state is the buffers and the memory that it gives to `keep`.
  void keep(std::span<std::byte> memory) { kept_.push_back(memory); }
  BatchState kept_state();
  void restore_kept(const BatchState& state);

  const std::vector<Part>& parts() const { return parts_; }
  Seed seed() const { return seed_; }

 private:
  virtual void reset_part(const Part& part) = 0;
  virtual void step_part(const Part& part) = 0;

  static std::vector<Part> divide(const BatchOptions& options, const Split& split);
  void check_actions() const;

  std::vector<Part> parts_;
  BatchPool pool_;
  BatchShape shape_;
  BatchBuffers buffers_;
  std::vector<std::unique_ptr<void, void (*)(void*)>> memory_;
  std::vector<std::span<std::byte>> kept_;
  Seed seed_ = 0;
  bool started_ = false;
};

}  // namespace playprobe
