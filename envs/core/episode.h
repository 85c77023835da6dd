// One play from a reset, with all that the game showed, readable without the game.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/envs/core/game.h"

namespace playprobe {

struct Step {
  std::string action;  // Empty for the reset.
  Facts facts;
  std::string text;
  Trace trace;
  Hash calls = 0;  // The trace's digest, which is there even where the trace was left out.
  std::optional<std::vector<std::string>> legal;  // Afterwards. Absent if every action is.
  std::vector<std::string> broken;                // The invariants that do not hold afterwards.

  void serialize(auto& archive) { archive(action, facts, text, trace, calls, legal, broken); }
};

struct Episode {
  Seed seed = 0;
  std::vector<Step> steps;     // The reset, then one per action.
  std::optional<Fault> crash;  // Of the last step, which then repeats the facts before it.

  // What the ids in the steps stand for.
  std::vector<std::string> fact_names;
  std::vector<Function> functions;
  std::vector<CallPath> call_paths;
  std::vector<Line> lines;

  std::size_t length() const { return steps.size() - 1; }

  void serialize(auto& archive) {
    archive(seed, steps, crash, fact_names, functions, call_paths, lines);
  }
};

using NamedFacts = std::map<std::string, Literal>;

NamedFacts named_facts(const Episode& episode, std::size_t step);

// The functions on a call stack of an episode's traces, outermost first.
std::vector<Function> call_stack(const Episode& episode, CallPathId path);

// Episodes of one version of one game, as they are stored.
struct EpisodeFile {
  std::string game;
  std::string version;
  std::string agent;
  std::vector<Episode> episodes;

  void serialize(auto& archive) { archive(game, version, agent, episodes); }
};

// Replaces the file in one move, so a reader sees the old one or the new one, never a part.
void save_episodes(const EpisodeFile& file, const std::filesystem::path& path);
// Throws an Error if the file is damaged, is something else, or comes from a later release.
EpisodeFile load_episodes(const std::filesystem::path& path);

}  // namespace playprobe
