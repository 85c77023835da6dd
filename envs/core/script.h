// Play by names, which is how it passes between processes and versions.
#pragma once

#include <string>
#include <vector>

#include "playprobe/envs/core/episode.h"

namespace playprobe {

struct Script {
  Seed seed = 0;
  std::vector<std::string> actions;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the zero that this compares with.
  auto operator<=>(const Script&) const = default;
  void serialize(auto& archive) { archive(seed, actions); }
};

// What an episode played.
Script script_of(const Episode& episode);

Script prefix(Script script, std::size_t steps);

// The order in which scripts are preferred: fewer steps, then less to read, then a lower seed.
bool simpler(const Script& a, const Script& b);

}  // namespace playprobe
