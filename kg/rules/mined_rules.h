// All that play has taught about one version, by names.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "playprobe/kg/rules/rule.h"

namespace playprobe {

struct Range {
  double lowest = 0;
  double highest = 0;

  void serialize(auto& archive) { archive(lowest, highest); }
};

struct MinedRules {
  std::vector<Rule> rules;                       // In order of action, then fact.
  std::map<std::string, std::uint64_t> actions;  // How often each was played.
  std::map<std::string, Range> facts;
  std::set<std::string> values;         // Of text facts.
  std::map<std::string, Script> lines;  // Of the log, each with the shortest way to print it.
  std::set<std::string> tasks;
  std::set<std::string> functions;
  // The facts that move whatever is played, such as health in a game with monsters.
  std::set<std::string> restless;

  // For each action, keeps the rules of whichever has played it more, and any effect they lack.
  void merge(MinedRules more);

  std::span<const Rule> rules_of(const std::string& action) const;

  void serialize(auto& archive) {
    archive(rules, actions, facts, values, lines, tasks, functions, restless);
  }
};

}  // namespace playprobe
