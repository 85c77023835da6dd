// What a search found, before any of it is judged. Results from other machines add up to one
// search.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "playprobe/verify/workers/worker.h"

namespace playprobe {

struct SearchResult {
  std::vector<Suspect> faults;
  std::vector<Script> differences;  // On each, the new version differed from the old.
  Both<Coverage> coverage;
  Both<std::vector<Script>> landmarks;  // The ways to the archive's best states, deepest last.
  Both<MinedRules> mined;
  Both<Books> books;
  std::uint64_t steps = 0;
  std::uint64_t compared_steps = 0;
  Both<std::uint64_t> sound_steps{};
  std::uint64_t deaths = 0;

  void serialize(auto& archive) {
    archive(faults, differences, coverage, landmarks, mined, books, steps, compared_steps,
            sound_steps, deaths);
  }
};

// The bytes are never stored, and only the same release reads them.
std::string pack(const SearchResult& found);
SearchResult unpack_search_result(std::string bytes);

// The landmarks of all, taken in turns from each one's deepest, and with the deepest last.
std::vector<Script> merged_landmarks(const std::vector<SearchResult>& earlier, Side side);

}  // namespace playprobe
