// What every job is told, and how it is watched and stopped from outside.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/runtime/stopwatch.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

struct JobOptions {
  std::string agent = "archive";
  AgentSetup setup;
  double seconds = 60;
  // If set, it replaces `seconds`, and nothing the job does depends on the clock.
  std::optional<std::uint64_t> steps;
  std::uint64_t seed = 0;
  std::uint32_t jobs = 1;
  std::uint32_t max_episode_steps = 2000;
  Limits limits;
  std::map<std::string, std::string> renames;  // Old names of actions and facts, to new.
  std::vector<std::string> masks;
  bool shapes = false;            // See Outcome.
  std::vector<Suspect> suspects;  // From earlier play, to be judged with those that the job finds.
  // The agent is what is being measured. So `seconds` are all for its search, and the result has
  // a history, with the lines of the game's log.
  bool measuring = false;
  bool profiling = false;      // Coverage has the stacks.
  bool keep_episodes = false;  // Of the new version. With one version they always are.
  std::optional<Aims> aims;    // With these, planned play takes turns with the agent's.
  std::vector<Guide> guides;   // They play the new version.
  std::vector<Note> notes;
  bool live_model = false;  // The game asks one, so it is exempt from the determinism check.
  // `check` sets these itself; see WorkerOptions.
  std::vector<EditLines> edits;
  std::set<std::string> lone_actions;
  std::vector<std::string> recorded_actions;
};

// Shared between the thread that runs a job and one that watches it.
struct Control {
  std::atomic<bool> stop = false;   // Search no more; confirm what there is without shrinking it.
  std::atomic<bool> abort = false;  // Return what is confirmed, now.

  std::atomic<const char*> phase = "starting";
  std::atomic<double> spent = 0;  // The share of the budget.
  std::atomic<std::uint64_t> steps = 0;
  std::atomic<std::uint64_t> functions = 0;
};

}  // namespace playprobe
