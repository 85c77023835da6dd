#include "playprobe/envs/batch/batch.h"

#include <spdlog/fmt/fmt.h>

namespace playprobe {

void check_options(const BatchOptions& options) {
  if (options.max_episode_steps == 0) throw Error("max_episode_steps must be at least 1");
  const std::uint32_t size = options.size;
  if (size != 0 && size <= kMaxBatchSize) return;
  throw Error(fmt::format("a batch cannot have {} instances: choose a size from 1 to {}", size,
                          kMaxBatchSize));
}

void check_row(const BatchShape& shape, std::uint32_t row) {
  if (row < shape.size) return;
  throw Error(fmt::format("there is no instance {} in a batch of {}", row, shape.size));
}

Error not_started() { return Error("this batch has no episodes under way: reset it first"); }

BatchState read_state(Batch& batch, std::optional<Seed> seed,
                      std::span<const std::span<std::byte>> memory) {
  BatchState state{seed};
  for (const std::span<std::byte> part : memory) {
    batch.read(part.data(), state.memory.emplace_back(part.size(), '\0').data(), part.size());
  }
  return state;
}

void check_state(const BatchState& state, std::span<const std::span<std::byte>> memory) {
  if (std::ranges::equal(state.memory, memory, {}, std::ranges::size, std::ranges::size)) return;
  throw Error("this state is of another kind of batch, or of another release: make a new batch");
}

BatchBuffers lay_out_buffers(const BatchShape& shape,
                             const std::function<void*(std::size_t bytes)>& zeroed) {
  const auto rows = [&]<class Element>(Element*& buffer, std::size_t width) {
    if (width != 0) buffer = static_cast<Element*>(zeroed(shape.size * width * sizeof(Element)));
  };
  BatchBuffers buffers;
  rows(buffers.actions, shape.action_words());
  buffers.observations = zeroed(shape.size * shape.observation_bytes());
  rows(buffers.reading_counts, shape.observation_type == ObservationType::kReading ? 1 : 0);
  rows(buffers.frames, shape.frame_bytes());
  rows(buffers.legal, shape.has_illegal_actions ? shape.actions : 0);
  rows(buffers.rewards, shape.seats);
  rows(buffers.terminated, 1);
  rows(buffers.truncated, 1);
  rows(buffers.crashed, 1);
  rows(buffers.seeds, 1);
  rows(buffers.calls, shape.max_calls);
  rows(buffers.call_counts, 1);
  rows(buffers.overflow, 1);
  if (shape.seats > 1) {
    rows(buffers.movers, 1);
    rows(buffers.returns, shape.seats);
  }
  if (shape.same_step) {
    rows(buffers.ended, 1);
    buffers.final_observations = zeroed(shape.size * shape.observation_bytes());
    rows(buffers.final_frames, shape.frame_bytes());
    rows(buffers.final_seeds, 1);
  }
  return buffers;
}

}  // namespace playprobe
