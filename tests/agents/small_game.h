// Turns a plain struct into a Game, and runs an agent on it, for tests of how well agents search.
#pragma once

#include <algorithm>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "playprobe/agents/core/agent.h"

namespace playprobe::testing {

// What a game's rules use to report.
class Screen {
 public:
  Screen(Vocabulary& vocabulary, Outcome& outcome) : vocabulary_(vocabulary), outcome_(outcome) {}

  void fact(std::string_view name, std::int64_t value) { set(name, Value::integer(value)); }
  void set(std::string_view name, Value value) {
    outcome_.facts.set(vocabulary_.facts.intern(name), value);
  }
  void text(std::string_view name, std::string_view value) {
    outcome_.facts.set_text(vocabulary_.facts.intern(name), value);
  }
  void say(std::string_view text) { outcome_.text += text; }
  void line(std::uint32_t number) {
    CodeMap& code = vocabulary_.code;
    outcome_.trace.add_line(code.intern_line(code.intern_function("step", "game"), number));
  }
  void call(std::string_view function) {
    CodeMap& code = vocabulary_.code;
    outcome_.trace.add_call(
        code.intern_call_path(kNoCaller, code.intern_function(function, "game")));
  }
  void allow(ActionId action) {
    outcome_.all_legal = false;
    outcome_.legal.push_back(action);
  }
  [[noreturn]] static void crash(const std::string& signature, bool fatal = false) {
    throw GameCrash({.signature = signature, .summary = signature, .detail = {}, .fatal = fatal});
  }

 private:
  Vocabulary& vocabulary_;
  Outcome& outcome_;
};

// `Rules` is trivially copyable, is made from a seed, and has `actions()`, `step` and `show`.
template <class Rules>
class SmallGame final : public Game {
 public:
  explicit SmallGame(Vocabulary& vocabulary) : vocabulary_(vocabulary) {
    for (const std::string& name : Rules::actions()) vocabulary.actions.intern(name);
    vocabulary.listed_actions = vocabulary.actions.size();
  }

  void reset(Seed seed, Outcome& outcome) override {
    ++resets;
    rules_ = Rules{seed};
    rules_.show(cleared(outcome));
  }
  void step(ActionId action, Outcome& outcome) override {
    const Screen screen = cleared(outcome);
    rules_.step(action, screen);
    rules_.show(screen);
  }
  std::optional<std::string> snapshot() override {
    ++snapshots;
    return std::string(reinterpret_cast<const char*>(&rules_), sizeof rules_);
  }
  void restore(std::string_view snapshot, Outcome& outcome) override {
    ++restores;
    std::memcpy(static_cast<void*>(&rules_), snapshot.data(), sizeof rules_);
    rules_.show(cleared(outcome));
  }

  std::uint64_t resets = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t restores = 0;

 private:
  Screen cleared(Outcome& outcome) {
    outcome.facts.clear();
    outcome.text.clear();
    outcome.trace.clear();
    outcome.legal.clear();
    outcome.all_legal = true;
    return {vocabulary_, outcome};
  }

  Vocabulary& vocabulary_;
  Rules rules_{0};
};

// One agent on one game. The crash named "goal" is what a search is looking for.
template <class Rules>
class Search : public Driver::Listener {
 public:
  Search(std::string_view name, std::uint64_t seed, const DriverOptions& options = {},
         const AgentSetup& setup = {})
      : game(vocabulary), driver(game, vocabulary, options), agent(make_agent(name, seed, setup)) {
    driver.set_listener(this);
  }

  void run(std::uint64_t steps) {
    driver.set_limit(steps);
    while (!driver.exhausted()) agent->play(driver);
  }

  void arrived(Driver& /*driver*/) override {
    seeds.insert(driver.route().seed);
    if (observing) agent->observe(driver);
  }
  void stepped(Driver& /*driver*/) override {
    played = mix(played, driver.route().key);
    if (driver.crash()) ++crashes;
    if (driver.crash() && driver.crash()->signature == "goal") {
      goal = driver.route();
      driver.set_limit(0);
    }
    if (observing) agent->observe(driver);
  }
  void kept(const Route& route) override { held.insert(route.key); }
  void released(const Route& route) override { held.erase(route.key); }

  Vocabulary vocabulary;
  SmallGame<Rules> game;
  Driver driver;
  std::unique_ptr<Agent> agent;
  bool observing = true;

  std::optional<Route> goal;
  Hash played = 0;  // Stands for every step so far.
  std::uint64_t crashes = 0;
  std::unordered_set<Hash> held;
  std::unordered_set<Seed> seeds;
};

// In how many of five runs the agent gets to the goal.
template <class Rules>
int successes(std::string_view agent, std::uint64_t steps, const DriverOptions& options = {},
              const SearchHints& hints = {}) {
  int count = 0;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Search<Rules> search(agent, seed, options);
    search.agent->take_hints(hints);
    search.run(steps);
    count += search.goal ? 1 : 0;
  }
  return count;
}

inline std::vector<std::string> numbered(std::string_view stem, int count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (int i = 0; i < count; ++i) names.push_back(std::string(stem) + std::to_string(i));
  return names;
}

}  // namespace playprobe::testing
