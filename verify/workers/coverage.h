// How much of a version play has reached, by name, so that workers' shares can be added up.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "playprobe/envs/core/script.h"

namespace playprobe {

// How near a comparison that has only ever gone one way came to going another.
struct NearMiss {
  Site site;
  Orders seen = 0;
  double distance = 0;
  Literal left;
  Literal right;
  Script script;

  void serialize(auto& archive) { archive(site, seen, distance, left, right, script); }
};

struct Coverage {
  std::map<std::string, std::set<std::string>> functions;  // By file.
  std::map<std::string, std::set<std::uint32_t>> lines;    // By file.
  std::set<std::string> facts;                             // All it has shown.
  std::set<std::string> changed;      // The facts that a step has made something other than zero.
  std::set<std::string> log;          // The different lines that steps have printed, if asked for.
  std::map<std::string, bool> tasks;  // Whether each was ever done.
  // For each action tried, whether it ever changed a fact that does not change on every step.
  std::map<std::string, bool> actions;
  // If asked for: how often traces held each call stack, with the action first. A reset's is "".
  std::map<std::vector<std::string>, std::uint64_t> stacks;
  std::map<Hash, NearMiss> near_misses;  // On the way to the search's targets, by site.

  void merge(const Coverage& more) {
    for (const auto& [file, names] : more.functions)
      functions[file].insert(names.begin(), names.end());
    for (const auto& [file, numbers] : more.lines)
      lines[file].insert(numbers.begin(), numbers.end());
    facts.insert(more.facts.begin(), more.facts.end());
    changed.insert(more.changed.begin(), more.changed.end());
    log.insert(more.log.begin(), more.log.end());
    for (const auto& [task, done] : more.tasks) tasks[task] |= done;
    for (const auto& [action, effective] : more.actions) actions[action] |= effective;
    for (const auto& [stack, count] : more.stacks) stacks[stack] += count;
    for (const auto& [site, miss] : more.near_misses) {
      NearMiss& own = near_misses.try_emplace(site, miss).first->second;
      const Orders seen = own.seen | miss.seen;
      if (miss.distance < own.distance) own = miss;
      own.seen = seen;
    }
  }

  std::size_t function_count() const {
    std::size_t count = 0;
    for (const auto& [file, names] : functions) count += names.size();
    return count;
  }

  void serialize(auto& archive) {
    archive(functions, lines, facts, changed, log, tasks, actions, stacks, near_misses);
  }
};

}  // namespace playprobe
