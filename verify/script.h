// Play by names, which is how it passes between processes and versions.
#pragma once

#include <string>
#include <vector>

#include "playprobe/envs/driver.h"

namespace playprobe {

struct Script {
  Seed seed = 0;
  std::vector<std::string> actions;

  bool operator==(const Script&) const = default;
  void serialize(auto& archive) { archive(seed, actions); }
};

Script to_script(const Route& route, const Names& actions);

// The order in which scripts are preferred: fewer steps, then less to read.
bool simpler(const Script& a, const Script& b);

}  // namespace playprobe
