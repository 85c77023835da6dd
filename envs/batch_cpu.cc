#include "playprobe/envs/batch_cpu.h"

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
  if (options.size == 0 || options.size > kMaxBatchSize) {
    throw Error(fmt::format("a batch cannot have {} instances: choose a size from 1 to {}",
                            options.size, kMaxBatchSize));
  }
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

template <class Element>
Element* CpuBatch::rows(std::size_t width) {
  const std::size_t bytes = (shape_.size * width * sizeof(Element) / kCacheLine + 1) * kCacheLine;
  void* memory = memory_.emplace_back(std::aligned_alloc(kCacheLine, bytes), std::free).get();
  if (memory == nullptr) throw std::bad_alloc();
  return static_cast<Element*>(std::memset(memory, 0, bytes));
}

void CpuBatch::allocate(const BatchShape& shape, bool with_legal) {
  const bool floats = shape.observation_type == ObservationType::kFloat;
  const std::size_t observation_bytes = shape.observation_size * (floats ? sizeof(float) : 1);
  const std::size_t bytes = shape.size * (observation_bytes + shape.max_calls * sizeof(Call) +
                                          (with_legal ? shape.actions : 0));
  if (bytes > kMaxBatchBytes) {
    throw Error(fmt::format("a batch of {} would take {} GiB, and the limit is {}: make it smaller",
                            shape.size, bytes >> 30U, kMaxBatchBytes >> 30U));
  }
  shape_ = shape;
  buffers_.actions = rows<std::uint32_t>(1);
  buffers_.observations = rows<std::uint8_t>(observation_bytes);
  if (with_legal) buffers_.legal = rows<std::uint8_t>(shape.actions);
  buffers_.rewards = rows<float>(1);
  buffers_.terminated = rows<std::uint8_t>(1);
  buffers_.truncated = rows<std::uint8_t>(1);
  buffers_.crashed = rows<std::uint8_t>(1);
  buffers_.seeds = rows<std::uint32_t>(1);
  buffers_.calls = rows<Call>(shape.max_calls);
  buffers_.call_counts = rows<std::uint16_t>(1);
  buffers_.overflow = rows<std::uint8_t>(1);
}

void CpuBatch::reset(Seed seed) {
  seed_ = seed;
  started_ = false;
  pool_.run([this](std::uint32_t part) { reset_part(parts_[part]); });
  started_ = true;
}

void CpuBatch::step() {
  if (!started_) throw Error("this batch has no episodes under way: reset it first");
  check_actions();
  try {
    pool_.run([this](std::uint32_t part) { step_part(parts_[part]); });
  } catch (...) {
    started_ = false;  // Some instances have moved and some have not.
    throw;
  }
}

void CpuBatch::check_actions() const {
  // This runs on one thread, so the usual case is a loop without branches that vectorises.
  std::uint32_t highest = 0;
  for (std::size_t row = 0; row < shape_.size; ++row) {
    highest = std::max(highest, buffers_.actions[row]);
  }
  if (highest < shape_.actions && buffers_.legal == nullptr) return;

  for (std::size_t row = 0; row < shape_.size; ++row) {
    const std::uint32_t action = buffers_.actions[row];
    if (action >= shape_.actions) {
      throw Error(fmt::format("instance {} was given action {}, but actions go from 0 to {}", row,
                              action, shape_.actions - 1));
    }
    if (buffers_.legal != nullptr && buffers_.legal[row * shape_.actions + action] == 0) {
      throw Error(fmt::format(
          "instance {} was given action {}, which is not legal now: choose by the `legal` buffer",
          row, action));
    }
  }
}

}  // namespace playprobe
