// The `reach` job: short scripts that get to given functions or lines, or to all that play can.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "playprobe/verify/workers/job_options.h"

namespace playprobe {

struct Target {
  std::string file;        // Empty for any.
  std::string function;    // Its whole name, or what follows a dot or "::" in that.
  std::uint32_t line = 0;  // If set, the function does not matter.

  bool operator<(const Target& other) const {
    return std::tie(file, function, line) < std::tie(other.file, other.function, other.line);
  }
};

// A script that has reached its targets again in a fresh process.
struct Arrival {
  Script script;
  Episode episode;
  // By step, the reset first: the functions and lines that it is the first to reach.
  std::vector<std::vector<Target>> reached;
  std::set<std::string> broken;  // The invariants that break on the way.
};

struct ReachResult {
  std::vector<Arrival> arrivals;
  Coverage coverage;
  std::vector<Script> deepest;  // For the next run to go on from.
  std::vector<std::string> notices;
  std::uint64_t steps = 0;
  double search_seconds = 0;
  double seconds = 0;
};

// Searches until it has every target, or the budget ends. With `everything`, each function that
// play enters is a target too. Few scripts are returned, since one serves for all that it passes.
ReachResult reach(Version version, std::set<Target> targets, bool everything,
                  const JobOptions& options, Control& control);

}  // namespace playprobe
