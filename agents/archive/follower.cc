#include "playprobe/agents/archive/follower.h"

namespace playprobe {

void Follower::show(const Script& way, const Sight& sight) {
  Outcome& shown = mirror_.shown;
  shown.facts.clear();
  for (const auto& [name, value] : sight.facts) {
    shown.facts.set_literal(vocabulary_.facts.intern(name), value);
  }
  shown.text = sight.text;
  shown.trace.clear();
  for (const std::string& function : sight.functions) {
    CodeMap& code = vocabulary_.code;
    shown.trace.add_call(code.intern_call_path(kNoCaller, code.intern_function(function, "")));
  }

  Route route(way.seed);
  bool goes_on = false;
  for (const std::string& action : way.actions) {
    goes_on = driver_.alive() && route.key == driver_.route().key;
    route.append(driver_.intern(action), vocabulary_.actions);
  }
  if (goes_on) {
    driver_.step(route.actions.back());
  } else if (!driver_.go_to(route)) {
    return;
  }
  agent_.observe(driver_);
}

std::optional<Script> Follower::promising(bool greedy) {
  const std::optional<Route> route = agent_.promising(greedy);
  if (!route) return std::nullopt;
  Script way{route->seed, {}};
  for (const ActionId action : route->actions) way.actions.push_back(vocabulary_.actions[action]);
  return way;
}

}  // namespace playprobe
