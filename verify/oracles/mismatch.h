// Whether two plays of the same script on the same version came out the same.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "playprobe/envs/core/episode.h"

namespace playprobe {

// A fact on which two plays disagree.
struct Difference {
  std::string fact;
  Literal first;
  Literal second;
};

std::vector<Difference> differences(const NamedFacts& first, const NamedFacts& second);
// The same after a step of each of two episodes, by `same_result`.
std::vector<Difference> differences(const Episode& first, std::size_t step, const Episode& second,
                                    std::size_t second_step);

// Two values side by side in a message. Texts are cut to one line from about where they part.
std::array<std::string, 2> contrast(const Literal& first, const Literal& second);

struct Mismatch {
  std::size_t step = 0;                 // The first that differs; 0 is the reset.
  std::vector<Difference> first_facts;  // What differs there.
  std::set<std::string> facts;          // What differs on any step, as masks.
  std::set<std::string> lines;          // The masks for its text that have no gap.
  bool course = false;                  // They also end, crash or break invariants differently.
};

// `second` may be the rest of `first`, taken up from a snapshot after `offset` steps.
std::optional<Mismatch> mismatch(const Episode& first, const Episode& second,
                                 std::size_t offset = 0);

// "step 12 (`rest`): health 5 and 7, food 3 and 2"
std::string describe(const Mismatch& mismatch, const Episode& episode);

}  // namespace playprobe
