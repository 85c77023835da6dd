#include "playprobe/verify/script.h"

#include <tuple>

namespace playprobe {
namespace {

std::size_t characters(const Script& script) {
  std::size_t count = 0;
  for (const std::string& action : script.actions) count += action.size();
  return count;
}

}  // namespace

Script to_script(const Route& route, const Names& actions) {
  Script script{route.seed, {}};
  script.actions.reserve(route.actions.size());
  for (const ActionId action : route.actions) script.actions.push_back(actions[action]);
  return script;
}

bool simpler(const Script& a, const Script& b) {
  if (a.actions.size() != b.actions.size()) return a.actions.size() < b.actions.size();
  return std::tuple(characters(a), a.seed) < std::tuple(characters(b), b.seed);
}

}  // namespace playprobe
