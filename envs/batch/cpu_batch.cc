#include "playprobe/envs/batch/cpu_batch.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace playprobe {
namespace {

constexpr std::size_t kCacheLine = 64;

}  // namespace

std::vector<CpuBatch::Part> CpuBatch::divide(const BatchOptions& options, const Split& split) {
  check_options(options);
  if (options.threads == 0 || options.threads > kMaxBatchThreads) {
    throw Error(fmt::format("a batch cannot have {} threads: choose from 1 to {}", options.threads,
                            kMaxBatchThreads));
  }
  const std::uint64_t grains = (options.size + split.grain - 1) / split.grain;
  const std::uint32_t wanted = options.threads == 1 ? 1 : options.threads * split.parts_per_thread;
  std::vector<Part> parts(std::min<std::uint64_t>(wanted, grains));
  const auto edge = [&](std::uint32_t part) {
    return std::min(static_cast<std::uint32_t>(grains * part / parts.size()) * split.grain,
                    options.size);
  };
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    parts[part] = {part, edge(part), edge(part + 1)};
  }
  return parts;
}

CpuBatch::CpuBatch(const BatchOptions& options, const Split& split)
    : parts_(divide(options, split)),
      pool_(std::min(options.threads, static_cast<std::uint32_t>(parts_.size())),
            static_cast<std::uint32_t>(parts_.size())) {}

void CpuBatch::allocate(const BatchShape& shape, std::size_t own_bytes) {
  const std::size_t total =
      shape.size *
      (own_bytes + shape.observation_bytes() + shape.frame_bytes() * (shape.same_step ? 2 : 1) +
       shape.max_calls * sizeof(Call) + (shape.has_illegal_actions ? shape.actions : 0));
  if (total > kMaxBatchBytes) {
    throw Error(fmt::format("a batch of {} would take {} GiB, and the limit is {}: make it smaller",
                            shape.size, total >> 30U, kMaxBatchBytes >> 30U));
  }
  shape_ = shape;
  buffers_ = lay_out_buffers(shape, [this](std::size_t least) {
    const std::size_t bytes = (least / kCacheLine + 1) * kCacheLine;
    void* memory = memory_.emplace_back(std::aligned_alloc(kCacheLine, bytes), std::free).get();
    if (memory == nullptr) throw std::bad_alloc();
    keep({static_cast<std::byte*>(memory), least});
    return std::memset(memory, 0, bytes);
  });
}

BatchState CpuBatch::kept_state() {
  return read_state(*this, started_ ? std::optional(seed_) : std::nullopt, kept_);
}

void CpuBatch::restore_kept(const BatchState& state) {
  check_state(state, kept_);
  for (std::size_t i = 0; i < kept_.size(); ++i) {
    std::memcpy(kept_[i].data(), state.memory[i].data(), kept_[i].size());
  }
  seed_ = state.seed.value_or(0);
  started_ = state.seed.has_value();
}

void CpuBatch::set_actions(const ActionArray& actions) {
  if (actions.on_gpu)
    throw Error("these actions are on a GPU, and the batch is not: copy them over");
  if (!actions.wide) return read(actions.data, buffers_.actions, shape_.size * sizeof(ActionId));
  const auto* wide = static_cast<const std::int64_t*>(actions.data);
  std::transform(wide, wide + shape_.size, buffers_.actions, narrow_action);
}

void CpuBatch::draw_actions(Seed seed) {
  if (!started_) throw not_started();
  pool_.run([&](std::uint32_t number) {
    const auto [_, begin, end] = parts_[number];
    const std::uint32_t actions = shape_.actions;
    ActionId* const out = buffers_.actions;
    for (std::uint32_t row = begin; row < end; ++row) out[row] = random_action(seed, row, actions);
    if (buffers_.legal == nullptr) return;
    for (std::uint32_t row = begin; row < end; ++row) {
      const std::uint8_t* legal = buffers_.legal + std::size_t{row} * actions;
      for (Seed again = 0; legal[out[row]] == 0; ++again) {
        out[row] = random_action(draw(seed, 1, again), row, actions);
      }
    }
  });
}

void CpuBatch::read(const void* buffer, void* out, std::size_t bytes) {
  std::memmove(out, buffer, bytes);
}

void CpuBatch::reset(Seed seed) {
  seed_ = seed;
  started_ = false;
  pool_.run([this](std::uint32_t part) { reset_part(parts_[part]); });
  started_ = true;
}

void CpuBatch::step() {
  if (!started_) throw not_started();
  check_actions();
  try {
    pool_.run([this](std::uint32_t part) { step_part(parts_[part]); });
  } catch (...) {
    started_ = false;  // Some instances have moved and some have not.
    throw;
  }
}

void CpuBatch::check_actions() const {
  if (!shape_.parts.empty()) return;  // The game's own reading of their names checks those.
  // This runs on one thread, so the usual case is a loop without branches that vectorises.
  std::uint32_t highest = 0;
  for (std::size_t row = 0; row < shape_.size; ++row) {
    highest = std::max(highest, buffers_.actions[row]);
  }
  if (highest < shape_.actions && buffers_.legal == nullptr) return;

  for (std::size_t row = 0; row < shape_.size; ++row) {
    const std::uint32_t action = buffers_.actions[row];
    if (action >= shape_.actions) {
      throw Error(fmt::format("instance {} was given a bad action: they go from 0 to {}", row,
                              shape_.actions - 1));
    }
    if (buffers_.legal != nullptr && buffers_.legal[row * shape_.actions + action] == 0) {
      throw Error(fmt::format(
          "instance {} was given action {}, which is not legal now: choose by the `legal` buffer",
          row, action));
    }
  }
}

}  // namespace playprobe
