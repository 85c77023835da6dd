#include "playprobe/verify/search/coverage_tracker.h"

#include <algorithm>
#include <utility>

namespace playprobe {
namespace {

constexpr std::size_t kLandmarksPerRound = 64;
constexpr std::size_t kMaxLogLines = 200'000;

// Sets a flag, and says whether it was clear.
bool first(std::vector<std::uint8_t>& flags, std::size_t index) {
  if (index >= flags.size()) flags.resize(index + 1);
  return std::exchange(flags[index], 1) == 0;
}

bool continues(const Route& route, const Route& start) {
  return route.seed == start.seed && route.actions.size() >= start.actions.size() &&
         std::equal(start.actions.begin(), start.actions.end(), route.actions.begin());
}

}  // namespace

void CoverageTracker::observe(const Driver& driver) {
  bool landmark = observe_code(driver.now().trace);
  if (tally_stacks_) observe_stacks(driver);
  if (driver.stepped()) {
    ++steps_;
    if (seeking_shortcuts_ && !driver.crash()) {
      observe_shortcuts(driver, landmark && landmarks_.size() < kLandmarksPerRound);
    }
    if (tally_log_) observe_log(driver.now().text);
    if (!driver.crash()) ++sound_steps_;
    const ActionId action = driver.route().actions.back();
    if (action >= tallies_.size()) tallies_.resize(game_.vocabulary().actions.size());
    tallies_[action].tried = true;
    fact_changes_.resize(game_.vocabulary().facts.size());
    for (const FactChange& change : driver.changes()) {
      ++fact_changes_[change.id];
      if (change.after && change.id > kTruncated && first(changed_, change.id)) {
        news_.changed.insert(game_.fact_names()[change.id]);
      }
      if (change.after) landmark |= first(nonzero_, change.id);
      // A reward that falls back to zero is the end of the last step's effect.
      if (change.id != kReward || change.after) tally(action, change.id);
    }
  } else if (driver.route().actions.empty()) {
    for (const Fact& fact : driver.now().facts.all()) first(nonzero_, fact.id);
  }
  if (!landmark || driver.crash()) return;
  if (!landmarks_.empty() && continues(driver.route(), landmarks_.back())) landmarks_.pop_back();
  if (landmarks_.size() < kLandmarksPerRound) landmarks_.push_back(driver.route());
}

bool CoverageTracker::observe_code(const Trace& trace) {
  const CodeMap& code = game_.vocabulary().code;
  bool found = false;
  for (const CallPathId path : trace.calls) {
    if (first(call_paths_, path)) found |= reach(code.call_paths()[path].function);
  }
  for (const LineId id : trace.lines) {
    if (!first(lines_, id)) continue;
    const Line& line = code.lines()[id];
    reach(line.function);
    news_.lines[code.functions()[line.function].file].insert(line.number);
    found = true;
  }
  return found;
}

// A function may first have run in a step that crashed, or when there was no room for a landmark.
void CoverageTracker::observe_shortcuts(const Driver& driver, bool landmark) {
  const CodeMap& code = game_.vocabulary().code;
  shortest_.resize(code.functions().size());
  const std::size_t length = driver.route().actions.size();
  for (const CallPathId path : driver.now().trace.calls) {
    const FunctionId function = code.call_paths()[path].function;
    std::size_t& shortest = shortest_[function];
    if (shortest != 0 && 4 * length > 3 * shortest) continue;
    if (std::exchange(shortest, length) != 0 || !landmark) shortcuts_[function] = driver.route();
  }
}

void CoverageTracker::observe_stacks(const Driver& driver) {
  const std::vector<ActionId>& actions = driver.route().actions;
  const auto action = actions.empty() ? std::nullopt : std::optional(actions.back());
  for (const CallPathId path : driver.now().trace.calls) ++stacks_[{action, path}];
}

void CoverageTracker::observe_log(std::string_view text) {
  while (!text.empty() && log_.size() < kMaxLogLines) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (log_.insert(std::hash<std::string_view>()(line)).second) news_.log.emplace(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

bool CoverageTracker::reach(FunctionId id) {
  if (!first(functions_, id)) return false;
  const Function& function = game_.vocabulary().code.functions()[id];
  news_.functions[function.file].insert(function.name);
  return true;
}

void CoverageTracker::tally(ActionId action, FactId fact) {
  Tally& tally = tallies_[action];
  if (tally.count == tally.changed.size()) return;
  auto* const end = tally.changed.begin() + tally.count;
  if (std::find(tally.changed.begin(), end, fact) == end) tally.changed[tally.count++] = fact;
}

void CoverageTracker::report(Round& round) {
  const Vocabulary& vocabulary = game_.vocabulary();
  round.sound_steps = std::exchange(sound_steps_, 0);
  round.coverage = std::exchange(news_, {});
  for (; facts_reported_ < game_.fact_names().size(); ++facts_reported_) {
    round.coverage.facts.insert(game_.fact_names()[facts_reported_]);
  }
  for (const auto& [where, count] : std::exchange(stacks_, {})) {
    std::vector<std::string> stack = vocabulary.code.stack(where.second);
    stack.insert(stack.begin(), where.first ? game_.action_name(*where.first) : "");
    round.coverage.stacks[stack] += count;
  }
  for (const std::string& task : vocabulary.tasks.all()) {
    const auto fact = vocabulary.facts.find(task);
    round.coverage.tasks[game_.renamed(task)] =
        fact && *fact < nonzero_.size() && nonzero_[*fact] != 0;
  }
  for (const Route& route : std::exchange(landmarks_, {}))
    round.landmarks.push_back(game_.script(route));
  for (const auto& [function, route] : std::exchange(shortcuts_, {}))
    round.landmarks.push_back(game_.script(route));
}

void CoverageTracker::report_actions(Coverage& coverage) const {
  const auto ticks = [&](FactId fact) { return fact_changes_[fact] == steps_; };
  for (ActionId action = 0; action < tallies_.size(); ++action) {
    const Tally& tally = tallies_[action];
    if (!tally.tried) continue;
    coverage.actions[game_.action_name(action)] =
        !std::all_of(tally.changed.begin(), tally.changed.begin() + tally.count, ticks);
  }
}

}  // namespace playprobe
