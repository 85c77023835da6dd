// The jobs that search: `check` with two versions, `explore` with one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "playprobe/verify/aimed_tests.h"
#include "playprobe/verify/finding.h"
#include "playprobe/verify/haul.h"
#include "playprobe/verify/rounds.h"
#include "playprobe/verify/triage/update.h"
#include "playprobe/verify/verdicts.h"

namespace playprobe {

// How much of the new version had been reached after so many steps.
struct Milestone {
  std::uint64_t steps = 0;
  std::uint64_t functions = 0;
  std::uint64_t lines = 0;
};

struct HuntResult {
  std::vector<Finding> findings;
  // By edit: "changes_play", "moves_chance", "no_effect", "not_reached", "undecided" or "not_play".
  std::vector<std::string> edits;
  std::vector<Verdict> verdicts;  // By note, as is `reaches`. Empty if the job was stopped.
  std::vector<Reach> reaches;
  Both<Lore> lore;
  std::vector<Unconfirmed> unconfirmed;
  std::map<std::string, std::string> masked;  // Facts, and how each was seen to vary.
  std::vector<std::string> steadied;          // Those that vary in the old version alone.
  std::vector<std::string> notices;
  Both<std::string> origins;
  Both<std::vector<std::string>> actions;
  Both<Coverage> coverage;
  std::vector<Gain> history;
  std::vector<Milestone> timeline;
  std::vector<Episode> episodes;  // Those that first reached some code or fact.
  std::uint64_t steps = 0;        // Searched and replayed; vetting and shrinking are on top.
  std::uint64_t sound_steps = 0;  // Those of the new version that did not crash.
  std::uint64_t new_steps = 0;    // Of the new version's search.
  std::uint64_t compared_steps = 0;
  std::uint64_t hybrids = 0;
  std::uint64_t unjudged = 0;  // Differences that were seen, and not explained.
  std::uint64_t worker_deaths = 0;
  double seconds = 0;
  double search_seconds = 0;
  double last_cause_seconds = 0;
  bool interrupted = false;
};

// Throws an Error if the game cannot be played or does not repeat. It goes on from `hauls`, and
// judges their suspects with its own. Without an `update`, two versions differ by one opaque edit.
HuntResult hunt(std::vector<Version> versions, const JobOptions& options, Control& control,
                const std::vector<Haul>& hauls = {}, std::optional<Update> update = {});

// Only searches, from the landmarks of `hauls`. What it returns does not include them.
Haul scout(std::vector<Version> versions, const JobOptions& options, Control& control,
           const std::vector<Haul>& hauls);

}  // namespace playprobe
