// Finds out whether a version plays the same way twice, and whether its snapshots can be trusted.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "playprobe/verify/workers/worker_pool.h"

namespace playprobe {

inline constexpr double kSlowReset = 0.3;  // Seconds.

// What is wrong, each as "seed 0, step 12 (`rest`): health is 5 or 7".
struct Repeatability {
  std::optional<std::string> unrepeatable;  // Two fresh processes differ.
  std::set<std::string> varying;            // In these facts,
  bool varying_course = false;              // and in more than facts.
  std::set<std::string> varying_lines;      // As `Mismatch::lines`.
  std::optional<std::string> leak;          // A fresh process differs from one that has played.
  std::optional<std::string> inexact;       // Play from a snapshot differs.
  bool has_snapshots = false;

  Played played;  // The episode it was tried on.
  std::size_t snapshot_bytes = 0;
};

// Plays the script in two processes, in one of them again after another episode, and on from
// snapshots in both.
Repeatability vet(WorkerPool& pool, Side side, const Script& script);
// The same on the longest of a few random episodes.
Repeatability vet(WorkerPool& pool, Side side);

}  // namespace playprobe
