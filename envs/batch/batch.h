// Many instances of one game, stepped together through buffers that are allocated once. A Game
// serves search; a Batch serves learners.
//
// The step after an episode's last one resets that instance: it ignores the action, and shows the
// first observation with no reward, flags or calls. So the last observation is always seen. This
// is Gymnasium's `AutoresetMode.NEXT_STEP`; see `same_step` for the other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "playprobe/envs/batch/canvas.h"
#include "playprobe/envs/batch/step.h"
#include "playprobe/envs/core/game.h"

namespace playprobe {

inline constexpr std::uint32_t kMaxBatchSize = 1U << 22U;
inline constexpr std::uint32_t kMaxSeats = 16;

enum class Device : std::uint8_t { kCpu, kCuda };

struct BatchOptions {
  std::uint32_t size = 1024;
  std::uint32_t threads = 1;              // The caller's is one of them.
  bool tracing = true;                    // Otherwise every call count is zero.
  std::uint32_t max_episode_steps = ~0U;  // If that is sooner than the game's own limit.
  bool frames = false;
  Device device = Device::kCpu;  // Only the built-in games by keys have another.
  // Cuts each instance's first few episodes at a random step up to `max_episode_steps`. If all
  // episodes are equally long, a learner would otherwise see only one phase of them at a time.
  bool stagger = false;
  void* stream = nullptr;  // The cudaStream_t that a GPU's work is queued on. It must outlive this.
  // For the built-in games by keys: an episode's last step already shows the next one's first
  // observation, and its own last is in the buffers named `final_`.
  bool same_step = false;
  bool by_parts = false;  // Actions are chosen part by part, if they have parts and none is masked.
};

enum class ObservationType : std::uint8_t { kByte, kReading };

struct BatchShape {
  std::uint32_t size = 0;
  std::uint32_t actions = 0;
  ObservationType observation_type = ObservationType::kByte;
  std::uint32_t observation_size = 0;
  std::uint32_t max_calls = 0;
  bool has_illegal_actions = false;
  std::uint32_t frame_height = 0;  // Both are zero unless `buffers().frames` is there.
  std::uint32_t frame_width = 0;
  std::optional<int> gpu;  // The one whose memory the buffers are in, if not the host's.
  bool same_step = false;
  std::uint32_t seats = 1;
  ActionParts parts;  // Empty if actions are chosen from the list.

  std::size_t action_words() const { return std::max<std::size_t>(parts.parts.size(), 1); }
  std::size_t observation_bytes() const {
    return observation_size * (observation_type == ObservationType::kReading ? sizeof(Reading) : 1);
  }
  std::size_t frame_bytes() const { return std::size_t{frame_height} * frame_width * 3; }
};

// One integer for each instance, side by side.
struct ActionArray {
  const void* data = nullptr;
  bool wide = false;    // Of 64 bits each, rather than 32.
  bool on_gpu = false;  // Which must then be the batch's.
};

// All that a batch's later steps depend on. It is the same on either device.
struct BatchState {
  std::optional<Seed> seed;  // Nothing before the first reset.
  std::vector<std::string> memory;
};

// The names and texts that some games have shown to a learner.
struct Labels {
  std::set<std::string> names;
  std::set<std::string> texts;

  void serialize(auto& archive) { archive(names, texts); }
};

class Batch {
 public:
  Batch() = default;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  virtual ~Batch() = default;

  // Neither changes while the batch lives.
  virtual const BatchShape& shape() const = 0;
  virtual const BatchBuffers& buffers() const = 0;

  // Starts every instance's first episode; see `episode_seed`.
  virtual void reset(Seed seed) = 0;
  // Plays `buffers().actions`. An action that is out of range or not legal is an Error, and then
  // no instance has moved.
  //
  // On a GPU, a step only queues its work, which a CUDA graph may capture. So there the instance
  // with a bad action stays put while the others move, and the Error comes from a later call.
  virtual void step() = 0;
  // Waits for queued work.
  virtual void finish() = 0;

  // Copy to `buffers().actions`, and from any of the buffers to the host, on either device.
  virtual void set_actions(const ActionArray& actions) = 0;
  virtual void read(const void* buffer, void* out, std::size_t bytes) = 0;
  // Fills `buffers().actions` with random legal ones, which `seed` fixes.
  virtual void draw_actions(Seed seed) = 0;
  // One instance as it is now, if the game has pictures.
  virtual std::optional<Frame> frame(std::uint32_t row) = 0;

  // Only for a built-in game by keys, and into a batch with the same options.
  virtual BatchState state() { throw Error("this batch cannot be copied"); }
  virtual void restore(const BatchState& /*state*/) { throw Error("this batch cannot be copied"); }

  // Adds what its Readings so far stand for.
  virtual void label(Labels& /*labels*/) const {}
  // Names a function that has appeared in `buffers().calls`.
  virtual std::optional<Function> function(FunctionKey key) const = 0;
};

// For those who implement a Batch.
void check_options(const BatchOptions& options);
void check_row(const BatchShape& shape, std::uint32_t row);
Error not_started();
BatchState read_state(Batch& batch, std::optional<Seed> seed,
                      std::span<const std::span<std::byte>> memory);
void check_state(const BatchState& state, std::span<const std::span<std::byte>> memory);
BatchBuffers lay_out_buffers(const BatchShape& shape,
                             const std::function<void*(std::size_t bytes)>& zeroed);

template <class Spec>
BatchShape flat_shape(const BatchOptions& options) {
  return {.size = options.size,
          .actions = kKeysOf<Spec>,
          .observation_size = sizeof(typename Spec::View),
          .max_calls = Spec::kMaxCalls,
          .frame_height = options.frames ? Canvas<Spec>::kHeight : 0,
          .frame_width = options.frames ? Canvas<Spec>::kWidth : 0,
          .same_step = options.same_step};
}

// Whether instances may share a vocabulary, which is kinder to the cache. Those that deal out ids
// in processes of their own may not.
enum class Vocabularies : std::uint8_t { kApart, kShared };

// A batch of any game, which shows Readings or frames. With several threads, the game's instances
// must share nothing. After a crash a row keeps the observation from before it.
std::unique_ptr<Batch> wrap_in_batch(const GameFactory& factory, const BatchOptions& options = {},
                                     Sense sense = Sense::kState,
                                     Vocabularies vocabularies = Vocabularies::kApart);

}  // namespace playprobe
