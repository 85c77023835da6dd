// The bodies of the GPU's kernels. They also run on the host, where their indexing is tested.
//
// A warp plays 32 instances, one to a lane. A step reads its state byte by byte, all over, so the
// lanes first copy the 32 states into shared memory together, in wide loads that lie side by side,
// and afterwards copy them and their observations out the same way. Worlds stay where they are.
#pragma once

#include <cstddef>
#include <cstdint>

#include "playprobe/envs/batch/canvas.h"
#include "playprobe/envs/batch/step.h"

namespace playprobe {

inline constexpr std::uint32_t kLanes = 32;

template <class Spec>
struct WarpOfInstances {
  static_assert(sizeof(FlatInstance<Spec>) % 8 == 4, "or lanes would share banks of memory");
  alignas(AnyChunk) FlatInstance<Spec> lanes[kLanes];
};

// What every kernel is given. All pointers are the device's.
template <class Spec>
struct KernelBatch {
  const typename Spec::Rules* rules = nullptr;
  WarpOfInstances<Spec>* warps = nullptr;  // The last may have lanes to spare.
  typename Spec::World* worlds = nullptr;
  const Atlas* atlas = nullptr;
  BatchBuffers buffers;
  std::uint32_t size = 0;
  const EpisodePlan* plan = nullptr;  // Not a copy, which a captured step would keep past a reset.
  std::uint32_t* refused = nullptr;   // Set to 1 more than the row of an action out of range.
};

// Every lane finishes one stage before any begins the next.
template <class Spec>
class Lane {
 public:
  PLAYPROBE_HD Lane(const KernelBatch<Spec>& batch, WarpOfInstances<Spec>& shared,
                    std::uint32_t row)
      : batch_(batch), shared_(shared), row_(row) {}

  PLAYPROBE_HD void load() const { copy(batch_.warps[row_ / kLanes], shared_); }

  PLAYPROBE_HD void reset() const {
    if (row_ >= batch_.size) return;
    instance().episodes = 0;
    begin_episode(*batch_.rules, instance(), batch_.worlds[row_], *batch_.plan, batch_.buffers,
                  row_);
  }

  template <class AnyTracer>
  PLAYPROBE_HD void step() const {
    if (row_ >= batch_.size) return;
    if (batch_.buffers.actions[row_] >= kKeysOf<Spec>) {
      *batch_.refused = row_ + 1;
      return publish(StepResult{}, NoTracer(), batch_.buffers, row_);
    }
    advance<Spec, AnyTracer>(*batch_.rules, instance(), batch_.worlds[row_], *batch_.plan,
                             batch_.buffers, row_);
  }

  PLAYPROBE_HD void store() const {
    copy(shared_, batch_.warps[row_ / kLanes]);

    constexpr std::uint32_t kWords = sizeof(typename Spec::View) / sizeof(AnyWord);
    static_assert(sizeof(typename Spec::View) % sizeof(AnyWord) == 0);
    const std::uint32_t first = row_ - lane();
    const std::uint32_t rows = batch_.size - first < kLanes ? batch_.size - first : kLanes;
    AnyWord* out = static_cast<AnyWord*>(batch_.buffers.observations) + std::size_t{first} * kWords;
    for (std::uint32_t i = lane(); i < rows * kWords; i += kLanes) {
      out[i] = reinterpret_cast<const AnyWord*>(&shared_.lanes[i / kWords])[i % kWords];
    }
  }

 private:
  PLAYPROBE_HD std::uint32_t lane() const { return row_ % kLanes; }
  PLAYPROBE_HD FlatInstance<Spec>& instance() const { return shared_.lanes[lane()]; }

  PLAYPROBE_HD void copy(const WarpOfInstances<Spec>& from, WarpOfInstances<Spec>& to) const {
    constexpr std::uint32_t kChunks = sizeof from / sizeof(AnyChunk);
    // A fixed count, so that it unrolls and all loads are under way at once.
    for (std::uint32_t first = 0; first < kChunks; first += kLanes) {
      const std::uint32_t i = first + lane();
      if (i < kChunks) {
        reinterpret_cast<AnyChunk*>(&to)[i] = reinterpret_cast<const AnyChunk*>(&from)[i];
      }
    }
  }

  const KernelBatch<Spec>& batch_;
  WarpOfInstances<Spec>& shared_;
  std::uint32_t row_;
};

// One thread paints one patch of one instance's frame, from its observation.
template <class Spec>
PLAYPROBE_HD void paint_thread(const KernelBatch<Spec>& batch, std::uint32_t thread) {
  const std::uint32_t row = thread / Canvas<Spec>::kPatches;
  if (row >= batch.size) return;
  const auto index = static_cast<int>(thread % Canvas<Spec>::kPatches);
  const auto paint = [&](const void* views, std::uint8_t* frames) {
    std::uint8_t* frame = frames + row * Canvas<Spec>::kBytes;
    Canvas<Spec>::patch(*batch.rules, static_cast<const typename Spec::View*>(views)[row], index)
        .paint(*batch.atlas, frame + Canvas<Spec>::offset(index), Canvas<Spec>::kWidth * 3);
  };
  const BatchBuffers& out = batch.buffers;
  paint(out.observations, out.frames);
  if (out.ended != nullptr && out.ended[row] != 0) paint(out.final_observations, out.final_frames);
}

}  // namespace playprobe
