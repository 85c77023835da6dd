// Many instances of one game, stepped together through buffers that are allocated once. A Game
// serves search; a Batch serves learners.
//
// The step after an episode's last one resets that instance: it ignores the action, and shows the
// first observation with no reward, flags or calls. So the last observation is always seen. This
// is Gymnasium's `AutoresetMode.NEXT_STEP`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "playprobe/envs/batch_step.h"
#include "playprobe/envs/game.h"

namespace playprobe {

struct BatchOptions {
  std::uint32_t size = 1024;
  std::uint32_t threads = 1;  // The caller's is one of them.
  bool tracing = true;        // Otherwise every call count is zero.
};

enum class ObservationType : std::uint8_t { kByte, kFloat };

struct BatchShape {
  std::uint32_t size = 0;
  std::uint32_t actions = 0;
  ObservationType observation_type = ObservationType::kByte;
  std::uint32_t observation_size = 0;
  std::uint32_t max_calls = 0;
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
  virtual void step() = 0;

  // Names a function that has appeared in `buffers().calls`.
  virtual std::optional<Function> function(FunctionKey key) const = 0;
};

struct WrapOptions {
  std::uint32_t observation_size = 512;
  std::uint32_t max_calls = 256;
  std::uint32_t max_episode_steps = 2000;
};

// A batch of any game. It is split into one part per thread, each with its own vocabulary, so with
// several threads the game's instances must share nothing else.
std::unique_ptr<Batch> wrap_in_batch(const GameFactory& factory, const BatchOptions& options = {},
                                     const WrapOptions& wrap = {});

// The observation of a wrapped game. A game may show new facts at any time, so they are hashed
// into a fixed size: a number is added at a place given by its name, and a text adds 1 at a place
// given by its name and value. Reward, done, truncated and numbers that are not finite are left
// out.
void observe_facts(const Facts& facts, const Names& names, std::span<float> observation);

}  // namespace playprobe
