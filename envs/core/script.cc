#include "playprobe/envs/core/script.h"

#include <algorithm>
#include <tuple>

namespace playprobe {
namespace {

std::size_t characters(const Script& script) {
  std::size_t count = 0;
  for (const std::string& action : script.actions) count += action.size();
  return count;
}

}  // namespace

Script script_of(const Episode& episode) {
  Script script{episode.seed, {}};
  for (std::size_t i = 1; i < episode.steps.size(); ++i) {
    script.actions.push_back(episode.steps[i].action);
  }
  return script;
}

Script prefix(Script script, std::size_t steps) {
  script.actions.resize(std::min(steps, script.actions.size()));
  return script;
}

bool simpler(const Script& a, const Script& b) {
  if (a.actions.size() != b.actions.size()) return a.actions.size() < b.actions.size();
  return std::tuple(characters(a), a.seed) < std::tuple(characters(b), b.seed);
}

}  // namespace playprobe
