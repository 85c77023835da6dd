// What `check` and `explore` return.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "playprobe/verify/balance/shifts.h"
#include "playprobe/verify/notes/aimed_tests.h"
#include "playprobe/verify/notes/verdicts.h"
#include "playprobe/verify/search/rounds.h"
#include "playprobe/verify/search/search_result.h"
#include "playprobe/verify/triage/finding.h"
#include "playprobe/verify/triage/update.h"

namespace playprobe {

// How much of the new version had been reached after so many steps.
struct Milestone {
  std::uint64_t steps = 0;
  std::uint64_t functions = 0;
  std::uint64_t lines = 0;
};

struct JobResult {
  std::vector<Finding> findings;
  // By edit: "changes_play", "moves_chance", "no_effect", "not_reached", "undecided" or "not_play".
  std::vector<std::string> edits;
  std::vector<Verdict> verdicts;  // By note, as is `reaches`. Empty if the job was stopped.
  std::vector<NoteTests> reaches;
  std::vector<Standings> balance;  // By skill.
  Both<MinedRules> mined;
  std::vector<Unconfirmed> unconfirmed;
  std::map<std::string, std::string> masked;  // Facts, and how each was seen to vary.
  std::vector<std::string> steadied;          // Those that vary in the old version alone.
  std::vector<std::string> notices;
  std::vector<std::string> failures;  // Of parts of the job, which it went on without.
  Both<std::string> origins;
  Both<std::vector<std::string>> actions;
  Both<Coverage> coverage;
  std::vector<Gain> history;
  std::vector<Milestone> timeline;
  std::vector<Script> deepest;    // For the next run to go on from.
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

}  // namespace playprobe
