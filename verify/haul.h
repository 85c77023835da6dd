// What a search found, before any of it is judged. Hauls from other machines add up to one search.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "playprobe/verify/worker.h"

namespace playprobe {

struct Haul {
  std::vector<Suspect> faults;
  std::vector<Script> differences;  // On each, the new version differed from the old.
  Both<Coverage> coverage;
  Both<std::vector<Script>> landmarks;  // The ways to the archive's best states, deepest last.
  Both<Lore> lore;
  std::uint64_t steps = 0;
  std::uint64_t compared_steps = 0;
  Both<std::uint64_t> sound_steps{};
  std::uint64_t deaths = 0;

  void serialize(auto& archive) {
    archive(faults, differences, coverage, landmarks, lore, steps, compared_steps, sound_steps,
            deaths);
  }
};

// The bytes are never stored, and only the same release reads them.
std::string pack(const Haul& haul);
Haul unpack_haul(std::string bytes);

// The landmarks of all, taken in turns from each one's deepest, and with the deepest last.
std::vector<Script> merged_landmarks(const std::vector<Haul>& hauls, Side side);

}  // namespace playprobe
