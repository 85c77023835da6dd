#include "playprobe/agents/planning/planning_agent.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "playprobe/agents/core/playing.h"

namespace playprobe {
namespace {

constexpr std::size_t kSeedsKept = 16;
constexpr int kMaxPlanSteps = 150;      // Since it last came nearer to its goal.
constexpr int kMaxSetbacks = 16;        // In a row.
constexpr int kStepsPerErrandStep = 3;  // Walking counts for less against that.
constexpr int kMaxRemedies = 10;
constexpr std::size_t kEarlySteps = 24;
constexpr std::size_t kMaxProbes = 12;
constexpr std::size_t kMaxPlayable = 200;
constexpr double kFading = 0.999;
constexpr float kAfreshShare = 0.4F;
constexpr float kTaskShare = 0.05F;
constexpr std::uint32_t kTaskLevels = 3;  // The way to the most tasks may leave no time for more.
constexpr int kPioneeringGoals = 4;
// These split its effort, and decide no result. Most goes to what the update is about, and the rest
// keeps the rules that plans depend on up to date.
constexpr double kOpeningsShare = 0.9;
constexpr std::uint64_t kStepsPerRecalled = 16;  // Of all steps, for one of an earlier run's.
constexpr float kAimedShare = 0.7F;
constexpr float kAimedFollowUps = 0.6F;
constexpr float kExperimentShare = 0.1F;  // Of a plan's early steps.

double shortfall(const std::vector<Need>& needs, const Facts& facts) {
  double total = 0;
  for (const Need& need : needs) {
    const Value value = facts[need.fact];
    if (need.met(facts)) continue;
    total += value.is_text() || need.value.is_text()
                 ? 1
                 : std::abs(value.number() - need.value.number());
  }
  return total;
}

bool had(const Driver& driver, const Effect& effect) {
  return std::ranges::any_of(
      driver.changes(), [&](const FactChange& change) { return Effect::of(change) == effect; });
}

}  // namespace

PlanningAgent::PlanningAgent(const Aims& aims, Experience& experience, const Naming& naming,
                             TravelAgent& travel_agent, std::uint64_t seed)
    : aims_(aims),
      experience_(experience),
      naming_(naming),
      travel_agent_(travel_agent),
      random_(seed) {}

double PlanningAgent::share() const {
  if (opening_ || opened_ < aims_.openings.size()) return kOpeningsShare;
  if (!aims_.planning) return 0;
  const double success = as_foreseen_ / planned_;
  return std::clamp(0.9 * success * success, 0.05, 0.6);
}

void PlanningAgent::observe(Driver& driver) {
  const Route& route = driver.route();
  if (route.actions.empty() && std::ranges::find(seeds_, route.seed) == seeds_.end()) {
    seeds_.push_back(route.seed);
    if (seeds_.size() > kSeedsKept) seeds_.pop_front();
  }
  frontier_.observe(driver, random_);
  vitals_.observe(driver);
  note_tasks(driver);
  if (aims_.changed_lines.empty() || !driver.stepped()) return;
  const CodeMap& code = driver.vocabulary().code;
  lines_seen_.resize(code.lines().size());
  for (const LineId id : driver.now().trace.lines) {
    if (lines_seen_[id]) continue;
    lines_seen_[id] = true;
    const Line& line = code.lines()[id];
    const auto file = aims_.changed_lines.find(code.functions()[line.function].file);
    if (file == aims_.changed_lines.end() || !file->second.contains(line.number)) continue;
    if (changed_.empty() || changed_.back().key != route.key) changed_.push_back(route);
  }
}

void PlanningAgent::refresh(const Driver& driver) {
  if (driver.steps() < next_refresh_) return;
  next_refresh_ = driver.steps() + std::clamp<std::uint64_t>(driver.steps() / 16, 30, 20'000);
  remine(experience_, naming_);
  planner_ = goals_.refresh(travel_agent_.errands());
  hints_ = goals_.hints();
}

void PlanningAgent::play(Driver& driver) {
  if (opening_) return go_on(driver);
  if (opened_ < aims_.openings.size()) return open(aims_.openings[opened_++], driver);
  if (!aims_.planning) return;
  if (recalled_ < aims_.deepest.size() && recalled_steps_ * kStepsPerRecalled <= driver.steps()) {
    recalled_steps_ += aims_.deepest[recalled_].actions.size();
    return open(aims_.deepest[recalled_++], driver);
  }
  refresh(driver);
  if (random_.chance(aims_.pioneering)) return pioneer(driver);
  const bool aimed = random_.chance(kAimedShare);
  if (!begin(driver, aimed)) return;
  // A fault often takes two things at once, or one thing several times.
  Goal goal = goals_.deed(aimed && random_.chance(kAimedShare));
  for (std::uint32_t left = 1 + random_.below(5); left > 0 && driver.can_step(); --left) {
    if (achieve(goal, driver) && driver.can_step()) probe(driver);
    const float draw = random_.fraction();
    if (draw < 0.5F) {
      goal = goals_.deed(aimed && random_.chance(kAimedFollowUps));
    } else if (draw < 0.7F) {
      goal = goals_.stock(driver.now().facts);
    } else if (draw < 0.8F) {
      wander(driver, 2 + random_.below(8));
    } else if (draw < 0.87F && goal.action) {
      for (std::uint32_t again = random_.below(32); again > 0 && achieve(goal, driver);) --again;
    }
  }
}

// The next feat tends to take the last one, and more of it or some other thing that is hard to get.
void PlanningAgent::pioneer(Driver& driver) {
  if (random_.chance(kTaskShare)) return do_every_task(driver);
  const auto outpost = frontier_.pick(random_);
  if (!outpost) return;
  const auto need_of = [](const Frontier::Outpost& feat, double more) {
    return Need{feat.fact.value_or(0), Test::kAtLeast, Value::real(feat.level + more)};
  };
  // The way on which a feat was first done is long, and leaves little of an episode to go on with.
  const bool afresh = outpost->fact && !outpost->fresh && random_.chance(kAfreshShare);
  if (!driver.go_to(afresh ? Route(outpost->route.seed) : outpost->route)) return;
  if (afresh && !pursue({need_of(*outpost, 0)}, driver)) return;
  if (!driver.can_step()) return;
  probe(driver, outpost->fresh);
  for (int left = kPioneeringGoals; left > 0 && driver.can_step(); --left) {
    const float draw = random_.fraction();
    Goal goal;
    if (draw < 0.3F) {
      const std::vector<ActionId> actions = playable(driver);
      goal = goals_.venture(actions);
    } else if (draw < 0.5F && outpost->fact) {
      goal = {{need_of(*outpost, 1 + random_.below(3))}};
    } else if (const auto tasks = open_tasks(driver); draw < 0.7F && !tasks.empty()) {
      goal = {{tasks.front()}};
    } else {
      goal = {something_more(driver.now().facts)};
    }
    if (achieve(goal, driver) && driver.can_step()) probe(driver);
  }
}

double PlanningAgent::rarity(FactId fact) const {
  return 1 / std::sqrt(10 + static_cast<double>(frontier_.gains(fact)));
}

std::vector<Need> PlanningAgent::something_more(const Facts& facts) {
  return goals_.stock(facts, [&](FactId fact) { return rarity(fact); }).needs;
}

void PlanningAgent::note_tasks(const Driver& driver) {
  const auto& tasks = frontier_.tasks();
  const auto is_task = [&](const FactChange& change) {
    return std::ranges::find(tasks, change.id) != tasks.end();
  };
  if (!driver.stepped() || !driver.alive() || std::ranges::none_of(driver.changes(), is_task))
    return;
  const auto done = std::ranges::count_if(
      tasks, [&](FactId task) { return static_cast<bool>(driver.now().facts[task]); });
  const auto [way, added] = ways_to_tasks_.try_emplace(done, driver.route());
  if (driver.route().actions.size() < way->second.actions.size()) way->second = driver.route();
}

// Some code runs only once a game is won. A plan that fails is taken back, as it may have used up
// time or things that the other tasks need.
void PlanningAgent::do_every_task(Driver& driver) {
  Route best(seeds_.empty() ? 0 : random_.one_of(seeds_));
  if (const std::uint32_t back = random_.below(kTaskLevels + 1);
      back < std::min<std::size_t>(kTaskLevels, ways_to_tasks_.size()))
    best = std::next(ways_to_tasks_.rbegin(), back)->second;
  if (!driver.go_to(best)) return;
  driver.save();
  for (const Need& task : open_tasks(driver)) {
    if (pursue({task}, driver)) {
      if (!driver.can_step()) return;
      best = driver.save();
    } else if (!driver.go_to(best)) {
      return;
    }
  }
  if (driver.can_step()) probe(driver);
}

// Those that play has done elsewhere, in a random order.
std::vector<Need> PlanningAgent::open_tasks(const Driver& driver) {
  std::vector<Need> tasks;
  for (const FactId task : frontier_.tasks()) {
    if (driver.now().facts[task]) continue;
    tasks.push_back({task, Test::kAtLeast, Value::integer(1)});
    std::swap(tasks.back(), tasks[random_.below(tasks.size())]);
  }
  return tasks;
}

void PlanningAgent::open(const Script& script, Driver& driver) {
  opening_ = Opening{Route(script.seed), script.actions};
  go_on(driver);
}

void PlanningAgent::go_on(Driver& driver) {
  const std::optional<Opening> opening = std::exchange(opening_, std::nullopt);
  if (!opening || !driver.go_to(opening->route)) return;
  driver.keep();
  std::span<const std::string> rest = opening->rest;
  for (; !rest.empty() && driver.can_step(); rest = rest.subspan(1)) {
    if (const auto action = naming_.find_action(rest.front())) try_step(driver, *action);
  }
  if (!rest.empty() && rest.size() < opening->rest.size() && driver.alive())
    opening_ = Opening{driver.save(), rest};
  if (aims_.planning && driver.can_step()) probe(driver);
}

bool PlanningAgent::begin(Driver& driver, bool aimed) {
  const float draw = random_.fraction();
  Route start(seeds_.empty() ? 0 : random_.one_of(seeds_));
  if (draw < 0.15F && aimed && !changed_.empty()) {
    // The changed line's neighbours are a little way from where it ran.
    const Route& route = random_.one_of(changed_);
    start = Route(route.seed);
    for (std::size_t i = 0; i + 1 < route.actions.size(); ++i) {
      start.append(route.actions[i], driver.vocabulary().actions);
    }
  } else if (const Sample* sample = draw < 0.65F ? goals_.example(aimed) : nullptr) {
    start = sample->route;
  }
  if (!driver.go_to(start) || !driver.can_step()) return false;
  driver.keep();
  return true;
}

std::vector<Need> PlanningAgent::needs_of(ActionId action, const Facts& facts) const {
  std::vector<Need> needs;
  const auto record = experience_.actions().find(action);
  if (record == experience_.actions().end()) return needs;
  const auto add = [&](const std::vector<Need>& more) {
    if (all_met(more, facts)) needs.insert(needs.end(), more.begin(), more.end());
  };
  std::ranges::for_each(record->second.legality, add);
  for (const EffectRecord& kept : record->second.effects) {
    for (const Operator& step : kept.operators) {
      if (step.chance >= kReliableChance) add(step.needs);
    }
  }
  return needs;
}

bool PlanningAgent::pursue(const std::vector<Need>& needs, Driver& driver) {
  double least = shortfall(needs, driver.now().facts);
  planner_.forgive();
  std::unordered_map<Hash, int> uses;
  std::unordered_set<Hash> visited;
  int setbacks = 0;
  for (int steps = 0; steps < kMaxPlanSteps && setbacks < kMaxSetbacks && driver.can_step();
       ++steps) {
    // Only while little is at hand can play show what an action cannot do without.
    if (driver.route().actions.size() < kEarlySteps && random_.chance(kExperimentShare))
      probe(driver);
    if (!driver.can_step()) break;
    const Facts& facts = driver.now().facts;
    if (all_met(needs, facts)) break;
    if (const double left = shortfall(needs, facts); left < least) {
      least = left;
      steps = 0;
      uses.clear();  // A loop that pays is no circle.
    }
    const std::optional<Need> vital = vitals_.urgent(facts);
    const Operator* step = vital ? planner_.next({&*vital, 1}, facts) : nullptr;
    if (step == nullptr) step = planner_.next(needs, facts);
    if (step == nullptr) break;
    if (travel_agent_.is_move(step->action) && !travel_agent_.is_place(step->effect.fact)) {
      const std::uint64_t before = driver.steps();
      travel_agent_.run_errand(step->effect, visited, driver);
      const Value seen = driver.now().facts[step->effect.fact];
      const bool found = step->effect.way == Effect::Way::kTo ? seen == step->effect.value
                                                              : static_cast<bool>(seen);
      setbacks = found ? 0 : setbacks + 2;
      if (!found) planner_.blame(*step);
      steps += static_cast<int>(driver.steps() - before) / kStepsPerErrandStep;
      continue;
    }
    bool worked = can_play(driver, step->action);
    bool refused = !worked;
    if (worked) {
      // The same step from the same amount is a circle.
      const int circles = uses[mix(mix(step->action, step->effect.key()),
                                   driver.now().facts[step->effect.fact].hash())]++;
      if (circles >= 4) planner_.blame(*step);
      driver.step(step->action);
      worked = had(driver, step->effect);
      refused = std::ranges::all_of(driver.changes(), [](auto& c) { return c.id <= kTruncated; });
      planned_ = planned_ * kFading + 1;
      as_foreseen_ = as_foreseen_ * kFading + (worked && circles < 8 ? 1 : 0);
    }
    setbacks = worked ? 0 : setbacks + 1;
    // Bad luck is worth another try, and a refusal is not.
    for (int blame = refused ? 4 : worked ? 0 : 1; blame > 0; --blame) planner_.blame(*step);
  }
  return !driver.crash() && all_met(needs, driver.now().facts);
}

bool PlanningAgent::achieve(const Goal& goal, Driver& driver) {
  const bool met = pursue(goal.needs, driver);
  if (!goal.action) return met;
  // It is played even if the needs are unmet, since they may be wrong.
  std::vector<Need> needs = goal.needs;
  for (int tries = 0; tries < kMaxRemedies && can_play(driver, *goal.action); ++tries) {
    driver.step(*goal.action);
    const bool gained = std::ranges::any_of(driver.changes(), [&](const FactChange& change) {
      return change.id > kTruncated && !change.before && change.after;
    });
    const std::vector<Need> more =
        goals_.remedy(driver.now().text, *goal.action, driver.now().facts);
    if (!goal.guessed || gained || more.empty()) return true;
    needs.insert(needs.end(), more.begin(), more.end());
    if (!pursue(needs, driver)) needs.pop_back();
  }
  return false;
}

std::vector<ActionId> PlanningAgent::playable(const Driver& driver) {
  std::vector<ActionId> actions = driver.now().legal;
  if (driver.now().all_legal) {
    const std::uint32_t listed = driver.vocabulary().listed_actions;
    actions.clear();
    for (ActionId i = 0; i < std::min<std::size_t>(listed, kMaxPlayable); ++i) {
      actions.push_back(listed > kMaxPlayable ? random_.below(listed) : i);
    }
  }
  std::erase_if(actions, [&](ActionId action) { return driver.risky(action); });
  return actions;
}

// Side trips of one step from a snapshot: experiments on doubtful rules, then what is of interest.
void PlanningAgent::probe(Driver& driver, bool everything) {
  std::vector<std::pair<double, ActionId>> ranked;
  for (const ActionId action : playable(driver)) {
    const bool experiment = goals_.is_experiment(action, driver.now().facts);
    ranked.emplace_back((experiment ? 1 : 0) + goals_.interest(action) * random_.fraction(),
                        action);
  }
  std::ranges::sort(ranked, std::greater());
  const Route here = driver.keep();
  const std::size_t most = driver.snapshot_of(here) == nullptr ? 1
                           : everything                        ? kMaxPlayable
                                                               : kMaxProbes;
  for (std::size_t i = 0; i < std::min(ranked.size(), most) && driver.can_step(); ++i) {
    if (ranked[i].first < 1 && i >= most / 3 && !everything) break;
    driver.step(ranked[i].second);
    if (!driver.go_to(here)) return;
  }
}

void PlanningAgent::wander(Driver& driver, std::uint32_t steps) {
  for (; steps > 0 && driver.can_step(); --steps) {
    const std::vector<ActionId> actions = playable(driver);
    if (actions.empty()) return;
    const ActionId one = random_.one_of(actions);
    const ActionId another = random_.one_of(actions);
    driver.step(goals_.interest(one) > goals_.interest(another) ? one : another);
  }
}

}  // namespace playprobe
