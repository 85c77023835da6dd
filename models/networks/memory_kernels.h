// The bodies of a policy's memory; see compute.h and recurrent_network.h.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "playprobe/models/networks/layout.h"
#include "playprobe/runtime/host_device.h"

namespace playprobe {

// One step of a minimal gated recurrent unit (Feng et al. 2024). The trunk gives `width` features,
// then a gate and a candidate for each unit. The head gets the features, then the units.
struct MemoryCell {
  // Gates start from half open to nearly shut, so that some units keep a thing for long.
  static constexpr float kShuttest = 4;
  // A candidate's bounds. A nearly shut gate lets in so little that the head would not notice less.
  static constexpr float kReach = 8;
  std::uint32_t width;
  std::uint32_t units;

  PLAYPROBE_HD std::size_t given() const { return width + 2 * units; }
  PLAYPROBE_HD std::size_t joined() const { return width + units; }
  PLAYPROBE_HD float gate_input(const float* trunk, std::uint32_t unit) const {
    return trunk[width + unit] - kShuttest * static_cast<float>(unit) / static_cast<float>(units);
  }
  // x times this is a squashing function, and its cube is that function's slope.
  PLAYPROBE_HD static float squash(float x) { return 1 / sqrtf(1 + x * x); }

  template <class Lanes>
  PLAYPROBE_HD void forward(const float* __restrict__ trunk, const float* __restrict__ before,
                            float* __restrict__ out) const {
    for (std::size_t k = Lanes::lane(); k < width; k += Lanes::kLanes) {
      out[k] = trunk[k] * (trunk[k] > 0 ? 1 : kLeak);
    }
    for (std::size_t k = Lanes::lane(); k < units; k += Lanes::kLanes) {
      const float gate = gate_input(trunk, k);
      const float candidate = trunk[width + units + k];
      const float open = 0.5F + 0.5F * gate * squash(gate);
      out[width + k] = before[k] + open * (kReach * candidate * squash(candidate) - before[k]);
    }
  }

  // Leaves in `errors`, for each unit, the error of what it held before.
  template <class Lanes>
  PLAYPROBE_HD void backward(const float* __restrict__ trunk, const float* __restrict__ before,
                             float* __restrict__ errors, float* __restrict__ out) const {
    for (std::size_t k = Lanes::lane(); k < width; k += Lanes::kLanes) {
      out[k] = errors[k] * (trunk[k] > 0 ? 1 : kLeak);
    }
    for (std::size_t k = Lanes::lane(); k < units; k += Lanes::kLanes) {
      const float gate = gate_input(trunk, k);
      const float candidate = trunk[width + units + k];
      const float g = squash(gate);
      const float c = squash(candidate);
      const float open = 0.5F + 0.5F * gate * g;
      const float error = errors[width + k];
      out[width + k] = error * (kReach * candidate * c - before[k]) * 0.5F * g * g * g;
      out[width + units + k] = error * open * kReach * c * c * c;
      errors[width + k] = error * (1 - open);
    }
  }
};

// What a batch shows of who is to move, and of episodes that have just ended.
struct Turns {
  const std::uint8_t* movers = nullptr;  // Null if there is one seat.
  const std::uint8_t* terminated = nullptr;
  const std::uint8_t* truncated = nullptr;
};

// Each seat has a memory of its own, or it would know what the others have seen.
struct Memories {
  static constexpr std::uint8_t kLast = 0x80;  // Added to the seat in an episode's last row.
  MemoryCell cell;
  std::uint32_t seats;
  float* held;  // By instance and seat.
  float* next;  // By instance: what its mover is about to hold.
  // By stored row.
  float* before;
  std::uint8_t* marks;

  PLAYPROBE_HD float* held_by(std::size_t instance, std::uint32_t seat) const {
    return held + (instance * seats + seat) * cell.units;
  }
};

// For each instance: one step, which changes nothing that is held until MoveOn.
struct Remember {
  static constexpr std::size_t kGrain = 256;
  Memories memories;
  Turns turns;
  std::uint32_t first;  // Of the stored rows.
  const float* trunk;
  float* joined;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes lanes) const {
    const MemoryCell& cell = memories.cell;
    const std::uint8_t seat = turns.movers == nullptr ? 0 : turns.movers[i];
    const float* const before = memories.held_by(i, seat);
    float* const out = joined + i * cell.joined();
    cell.forward<Lanes>(trunk + i * cell.given(), before, out);
    for (std::size_t k = lanes.lane(); k < cell.units; k += Lanes::kLanes) {
      memories.before[(first + i) * cell.units + k] = before[k];
      memories.next[i * cell.units + k] = out[cell.width + k];
    }
    if (lanes.lane() != 0) return;
    const bool last = turns.terminated[i] != 0 || turns.truncated[i] != 0;
    memories.marks[first + i] = last ? seat | Memories::kLast : seat;
  }
};

// For each instance: keeps what Remember worked out, or forgets all at an episode's end.
struct MoveOn {
  static constexpr std::size_t kGrain = 2048;
  Memories memories;
  std::uint32_t first;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t i, Lanes lanes) const {
    const std::size_t units = memories.cell.units;
    const std::uint8_t mark = memories.marks[first + i];
    const bool last = mark >= Memories::kLast;
    float* const held = memories.held_by(i, last ? 0 : mark);
    for (std::size_t k = lanes.lane(); k < units * (last ? memories.seats : 1);
         k += Lanes::kLanes) {
      held[k] = last ? 0 : memories.next[i * units + k];
    }
  }
};

// A minibatch of windows: runs of consecutive moments of one instance.
struct Windows {
  Memories memories;
  const std::uint32_t* rows;
  std::uint32_t length;
  const float* trunk;
  float* joined;

  // The input of the same seat's last turn, if that is in the window and the episode; or else `i`.
  PLAYPROBE_HD std::size_t last_turn(std::size_t start, std::size_t i) const {
    const int seat = memories.marks[rows[i]] & ~Memories::kLast;
    for (std::size_t k = i; k > start && memories.marks[rows[k - 1]] < Memories::kLast; --k) {
      if (memories.marks[rows[k - 1]] == seat) return k - 1;
    }
    return i;
  }
  // A window begins with what was held in play, under the weights of that time.
  PLAYPROBE_HD const float* before(std::size_t i, std::size_t last) const {
    const MemoryCell& cell = memories.cell;
    return last == i ? memories.before + std::size_t{rows[i]} * cell.units
                     : joined + last * cell.joined() + cell.width;
  }
};

// For each window, these go forward and back through time. A lane keeps to its own units.
struct RememberWindow {
  static constexpr std::size_t kGrain = 8;
  Windows windows;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t window, Lanes /*lanes*/) const {
    const MemoryCell& cell = windows.memories.cell;
    const std::size_t start = window * windows.length;
    for (std::size_t i = start; i < start + windows.length; ++i) {
      cell.forward<Lanes>(windows.trunk + i * cell.given(),
                          windows.before(i, windows.last_turn(start, i)),
                          windows.joined + i * cell.joined());
    }
  }
};

struct UnwindWindow {
  static constexpr std::size_t kGrain = 8;
  Windows windows;
  float* errors;  // Of `joined`.
  float* trunk_errors;

  template <class Lanes>
  PLAYPROBE_HD void operator()(std::size_t window, Lanes lanes) const {
    const MemoryCell& cell = windows.memories.cell;
    const std::size_t start = window * windows.length;
    for (std::size_t i = start + windows.length; i-- > start;) {
      const std::size_t last = windows.last_turn(start, i);
      float* const own = errors + i * cell.joined();
      cell.backward<Lanes>(windows.trunk + i * cell.given(), windows.before(i, last), own,
                           trunk_errors + i * cell.given());
      if (last == i) continue;
      for (std::size_t k = cell.width + lanes.lane(); k < cell.joined(); k += Lanes::kLanes) {
        errors[last * cell.joined() + k] += own[k];
      }
    }
  }
};

}  // namespace playprobe
