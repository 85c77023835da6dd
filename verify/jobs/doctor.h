// The `doctor` job: whether a version is fit to be tested, and how well it plays.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "playprobe/verify/workers/job_options.h"

namespace playprobe {

struct DoctorResult {
  GameInfo info;
  // What is wrong, as in Repeatability.
  std::optional<std::string> unrepeatable;
  std::set<std::string> varying;
  std::optional<std::string> leak;
  std::optional<std::string> inexact;
  bool has_snapshots = false;
  std::size_t snapshot_bytes = 0;
  std::size_t episodes_vetted = 0;
  std::size_t steps_vetted = 0;
  std::size_t resets_tried = 0;  // For a leak, besides those episodes.

  double reset_seconds = 0;
  double steps_per_second = 0;  // Of one worker's search, with tracing.
  std::uint64_t steps = 0;
  Coverage coverage;
  std::vector<std::string> faults;  // Met on the way, and not confirmed.
};

// Vets random play, searches, vets the deepest episodes that search found, and tries many resets.
DoctorResult doctor(Version version, JobOptions options, Control& control);

// The names of the facts that a search of `options.steps` sees. Nothing is vetted or judged.
std::set<std::string> shown_facts(Version version, const JobOptions& options);

}  // namespace playprobe
