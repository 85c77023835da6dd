// What is kept of the steps between two updates, and the bodies that fill it; see compute.h.
//
// Every array has a row for each instance at each moment, and there is one more moment than there
// are steps. A row holds what arriving there paid, and what was chosen there.
#pragma once

#include "playprobe/envs/batch/batch.h"
#include "playprobe/models/networks/actor_critic.h"

namespace playprobe::ppo {

// After an ending comes a reset, whose action the game ignores.
enum Ending : std::uint8_t { kGoesOn, kTimeUp, kOver };

struct Rollout {
  std::uint32_t size = 0;
  std::uint32_t steps = 0;
  ActionHeads heads;
  std::uint32_t seats = 1;

  float* rewards = nullptr;         // `seats` in each row.
  std::uint8_t* movers = nullptr;   // Null if there is one seat.
  std::uint8_t* strayed = nullptr;  // The same. The move was a random one, and not the policy's.
  float* curiosity = nullptr;
  std::uint8_t* endings = nullptr;
  std::uint8_t* legal = nullptr;    // One for each listed action in each row, or null.
  std::uint32_t* chosen = nullptr;  // A word for each part in each row.
  float* log_chances = nullptr;
  float* values = nullptr;   // kValueHeads in each row, as has `targets`.
  float* targets = nullptr;  // What the values should have been.
  float* advantages = nullptr;

  PLAYPROBE_HD const std::uint8_t* legal_at(std::size_t row) const {
    return legal == nullptr ? nullptr : legal + row * heads.outputs;
  }
  // Whether the policy learns from what was chosen there.
  PLAYPROBE_HD bool played(std::size_t row) const {
    return endings[row] == kGoesOn && (strayed == nullptr || strayed[row] == 0);
  }
  PLAYPROBE_HD std::uint32_t mover(std::size_t row) const {
    return movers == nullptr ? 0 : movers[row];
  }
};

// For each instance: notes where it has arrived, and chooses what it does next.
struct Choose {
  static constexpr std::size_t kGrain = 128;
  Rollout rollout;
  std::uint32_t moment;
  BatchBuffers buffers;
  const float* outputs;
  float* scratch;  // As large as `outputs`.
  std::uint32_t seed;
  float stray;  // The chance of a random move, with several seats.

  PLAYPROBE_HD void operator()(std::size_t i) const {
    const std::size_t row = std::size_t{moment} * rollout.size + i;
    const std::uint32_t actions = rollout.heads.outputs;
    for (std::uint32_t seat = 0; seat < rollout.seats; ++seat) {
      rollout.rewards[row * rollout.seats + seat] = buffers.rewards[i * rollout.seats + seat];
    }
    if (rollout.movers != nullptr) rollout.movers[row] = buffers.movers[i];
    rollout.endings[row] = buffers.terminated[i] ? kOver : buffers.truncated[i] ? kTimeUp : kGoesOn;
    if (rollout.legal != nullptr) {
      for (std::uint32_t a = 0; a < actions; ++a) {
        rollout.legal[row * actions + a] = buffers.legal[i * actions + a];
      }
    }
    const float* const logits = outputs + i * (actions + kValueHeads);
    const std::uint32_t parts = rollout.heads.parts;
    std::uint32_t* const chosen = rollout.chosen + row * parts;
    rollout.log_chances[row] =
        rollout.heads.sample(logits, rollout.legal_at(row), scratch + i * actions,
                             draw(seed, 0, static_cast<std::uint32_t>(i)), false, chosen);
    if (rollout.strayed != nullptr) {
      std::uint32_t luck = draw(seed, 1, static_cast<std::uint32_t>(i));
      rollout.strayed[row] = static_cast<float>(luck) < stray * 0x1p32F;
      for (bool again = rollout.strayed[row]; again; again = rollout.legal_at(row)[*chosen] == 0) {
        *chosen = (luck = draw(luck, 2, 0)) % actions;
      }
    }
    for (std::uint32_t part = 0; part < parts; ++part)
      buffers.actions[i * parts + part] = chosen[part];
    for (std::uint32_t head = 0; head < kValueHeads; ++head) {
      rollout.values[row * kValueHeads + head] = logits[actions + head];
    }
  }
};

// For each instance: adds up the episodes that ended. The return is the first seat's.
struct TallyEpisodes {
  static constexpr std::size_t kGrain = 256;
  enum : std::uint8_t { kEpisodes, kReturn, kLength, kSums };
  Rollout rollout;
  float* returns;  // Of each instance's present episode, as is `lengths`.
  float* lengths;
  float* longest;  // Of each instance's episodes.

  PLAYPROBE_HD void operator()(std::size_t i, float* sums) const {
    for (std::size_t row = i; row < std::size_t{rollout.steps} * rollout.size;
         row += rollout.size) {
      if (rollout.endings[row] != kGoesOn) continue;
      returns[i] += rollout.rewards[(row + rollout.size) * rollout.seats];
      if (++lengths[i] > longest[i]) longest[i] = lengths[i];
      if (rollout.endings[row + rollout.size] == kGoesOn) continue;
      sums[kEpisodes] += 1;
      sums[kReturn] += returns[i];
      sums[kLength] += lengths[i];
      returns[i] = lengths[i] = 0;
    }
  }
};

}  // namespace playprobe::ppo
