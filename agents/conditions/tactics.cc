// The ways in which a ConditionAgent tries to bring a comparison nearer to turning.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "playprobe/agents/conditions/condition_agent.h"
#include "playprobe/agents/core/playing.h"
#include "playprobe/agents/planning/supply_chain.h"

namespace playprobe {
namespace {

constexpr std::size_t kLongestStretch = 48;
constexpr std::size_t kLongestLap = 64;
constexpr std::size_t kLongestChunk = 8;
constexpr std::size_t kMostCopies = 512;
constexpr std::size_t kRecentActions = 32;
constexpr int kLapsToJudge = 4;
constexpr std::uint64_t kStepsOfGraphTurn = 96;
constexpr std::uint32_t kLongestDelivery = 300;
constexpr std::uint32_t kSeedsDrawnFrom = 1U << 16U;

std::span<const ActionId> tail_of(const Route& route, std::size_t count) {
  return std::span(route.actions).last(std::min(count, route.actions.size()));
}

}  // namespace

std::size_t ConditionAgent::few(std::size_t most) {
  const float draw = random_.fraction();
  return std::min(most,
                  static_cast<std::size_t>(std::pow(static_cast<double>(most) + 2, draw) - 1));
}

ActionId ConditionAgent::action_near(const Route& route, const Driver& driver) {
  const float draw = random_.fraction();
  if (draw < 0.3F && !route.actions.empty()) return random_.one_of(tail_of(route, kRecentActions));
  if (draw < 0.6F && !effective_.empty()) return random_.one_of(effective_);
  return any_legal_action(driver, random_).value_or(0);
}

Route ConditionAgent::start_of(const Approach& approach, bool by_link) {
  if (by_link && approach.link && approach.lead.distance < approach.best.distance)
    return approach.lead.route;
  return approach.level.empty() || random_.chance(0.6F) ? approach.best.route
                                                        : random_.one_of(approach.level);
}

void ConditionAgent::probe(const Approach& approach, Driver& driver) {
  const bool made = driver.stepped() && approach.measured_at == driver.steps();
  if (!made && !approach.best.route.actions.empty())
    try_step(driver, approach.best.route.actions.back());
}

void ConditionAgent::extend(const Approach& approach, Driver& driver) {
  const Route start = start_of(approach, random_.chance(0.8F));
  const std::size_t length = start.actions.size();
  const std::size_t back = random_.chance(0.6F) ? random_.below(2) : few(length);
  if (!go_along(driver, start, length - std::min(back, length))) return;
  play_stretch(start, driver);
  probe(approach, driver);
}

// A richer state on one rung soon gives richer ones on all that are nearer.
void ConditionAgent::climb(Approach& approach, Driver& driver) {
  const auto fewest_picks = [](const auto& entry) { return entry.second.picks; };
  Approach::Rung& rung = std::ranges::min_element(approach.ladder, {}, fewest_picks)->second;
  ++rung.picks;
  const Route start = rung.route;
  if (!go_along(driver, start, start.actions.size())) return;
  if (approach.link && random_.chance(0.1F)) return pursue_link(approach, driver);
  play_stretch(random_.chance(0.5F) ? start : Route(approach.best.route), driver);
  probe(approach, driver);
}

// A few actions, played in runs, get further than all of them mixed.
void ConditionAgent::play_stretch(const Route& like, Driver& driver) {
  std::vector<ActionId> actions(1 + few(5));
  for (ActionId& action : actions) action = action_near(like, driver);
  const float switching = random_.chance(0.5F) ? 1 : 0.25F;
  ActionId action = actions.front();
  for (std::size_t left = 1 + few(kLongestStretch); left > 0 && driver.can_step(); --left) {
    if (!try_step(driver, action) || random_.chance(switching)) action = random_.one_of(actions);
  }
}

// Changes one place in the route, and plays the rest of it as before.
void ConditionAgent::mutate(const Approach& approach, Driver& driver) {
  const Route route = start_of(approach, /*by_link=*/false);
  const std::size_t length = route.actions.size();
  if (length == 0) return;
  const std::size_t at = length - 1 - few(length - 1);
  if (!go_along(driver, route, at)) return;
  std::span<const ActionId> rest = std::span(route.actions).subspan(at);
  const std::span<const ActionId> chunk = tail_of(driver.route(), 1 + few(kLongestChunk - 1));
  const std::vector<ActionId> earlier(chunk.begin(), chunk.end());
  const float draw = random_.fraction();
  if (draw < 0.4F) {
    try_step(driver, action_near(route, driver));
    rest = rest.subspan(1);
  } else if (draw < 0.7F) {
    const ActionId action = action_near(route, driver);
    for (std::size_t copies = random_.chance(0.7F) ? 1 : 1 + few(kLongestStretch); copies > 0;
         --copies)
      try_step(driver, action);
  } else if (draw < 0.85F) {
    rest = rest.subspan(std::min(1 + few(kLongestChunk - 1), rest.size()));
  } else if (!earlier.empty()) {
    // A count that only the last step shows is pushed as far again as it has come.
    const std::size_t most = std::min(kMostCopies, 2 * length + kLongestChunk) / earlier.size();
    for (std::size_t copies = 1 + few(most); copies > 0; --copies) try_steps(driver, earlier);
  }
  if (rest.size() > 1 && random_.chance(0.3F)) {  // A second change may make up for the first.
    const std::size_t kept = random_.below(rest.size() - 1);
    try_steps(driver, rest.first(kept));
    if (random_.chance(0.7F)) try_step(driver, action_near(route, driver));
    rest = rest.subspan(kept + random_.below(2));
  }
  try_steps(driver, rest);
  for (std::size_t probes = 1 + few(kLongestChunk); probes > 0; --probes) probe(approach, driver);
}

void ConditionAgent::repeat(const Approach& approach, Effort& effort, Driver& driver) {
  const Route start = start_of(approach, /*by_link=*/true);
  if (!effort.lap || random_.chance(0.3F)) {
    const auto actions = tail_of(start, 1 + few(kLongestLap - 1));
    return run_laps(approach, {start, {actions.begin(), actions.end()}}, effort, driver);
  }
  Lap lap = *effort.lap;
  std::vector<ActionId>& actions = lap.actions;
  const auto place = actions.begin() + random_.below(actions.size());
  const float draw = random_.fraction();
  if (draw < 0.4F && actions.size() > 1) {
    actions.erase(
        place, place + 1 +
                   static_cast<std::ptrdiff_t>(
                       few(std::min<std::size_t>(actions.end() - place, actions.size() - 1) - 1)));
  } else if (draw < 0.65F) {
    actions.insert(place, 1 + few(kLongestChunk), ActionId{*place});
  } else if (draw < 0.8F) {
    actions.insert(place, action_near(start, driver));
  } else if (draw < 0.9F) {
    lap.origin = prefix(lap.origin, random_.below(lap.origin.actions.size() + 1), driver);
  } else {
    lap.origin = start;
  }
  run_laps(approach, std::move(lap), effort, driver);
}

// For as long as that gets nearer, and no more slowly than the best lap so far.
void ConditionAgent::run_laps(const Approach& approach, Lap lap, Effort& effort, Driver& driver) {
  if (lap.actions.empty() || !go_along(driver, lap.origin, lap.origin.actions.size())) return;
  const auto run_lap = [&] {
    std::optional<double> least;
    for (const ActionId action : lap.actions) {
      if (!try_step(driver, action)) continue;
      if (const auto distance = company_.approaches.distance(approach, driver))
        least = std::min(least.value_or(*distance), *distance);
    }
    return least;
  };
  const std::optional<double> first = run_lap();
  if (!first) return;
  const std::uint64_t start = driver.steps();
  double nearest = *first;
  for (int laps = 1, idle = 0; idle < kLapsToJudge / 2 && driver.can_step() && approach.open;
       ++laps) {
    const double distance = run_lap().value_or(nearest);
    idle = distance < nearest ? 0 : idle + 1;
    nearest = std::min(nearest, distance);
    if (approach.link && nearest < 0) return probe(approach, driver);
    if (laps != kLapsToJudge || !driver.alive()) continue;
    lap.rate = (*first - nearest) / static_cast<double>(driver.steps() - start + 1);
    const double ahead = std::min(approach.best.distance, approach.lead.distance);
    const bool better = !effort.lap || lap.rate > effort.lap->rate ||
                        (lap.rate == effort.lap->rate &&
                         lap.origin.actions.size() < effort.lap->origin.actions.size());
    if (better && lap.rate > 0) {
      effort.lap = lap;
    } else if (nearest > ahead) {
      return;
    }
  }
  // One that is quick at first and cannot be kept up must not stand in the way of others.
  if (effort.lap && !driver.exhausted()) effort.lap->rate *= 0.98;
}

// Enters what the comparison wants, or a constant or a message, in place of the route's last steps.
void ConditionAgent::enter(const Approach& approach, Driver& driver) {
  Route route = start_of(approach, /*by_link=*/false);
  const Operands& operands = approach.operands;
  std::array texts = approach.texts;
  if (operands.numbers)
    texts = {fmt::format("{}", operands.left), fmt::format("{}", operands.right)};
  if (random_.chance(0.3F)) std::swap(texts[0], texts[1]);

  const float draw = random_.fraction();
  const Phrases::Message* message = draw > 0.8F ? phrases_.message() : nullptr;
  if (message != nullptr && message->seed != route.seed && !slow_resets_) {
    route.seed = message->seed;
    route = prefix(route, route.actions.size(), driver);
  }
  if (message != nullptr) {
    texts[1] = message->text;
  } else if (draw > 0.65F && !aims_.constants.empty()) {
    texts[1] = random_.one_of(aims_.constants);
  } else {
    route = approach.best.route;  // Whose operands these are.
  }
  const std::size_t length = route.actions.size();
  if (length == 0) return;

  for (std::size_t at = length; at-- > length - std::min(length, kRecentActions) && draw < 0.3F;) {
    const auto action = phrases_.substitute(route.actions[at], texts[0], texts[1]);
    if (!action || *action == route.actions[at]) continue;
    if (!go_along(driver, route, at) || !try_step(driver, *action)) return;
    return try_steps(driver, std::span(route.actions).subspan(at + 1));
  }
  const std::vector<ActionId> entry = phrases_.enter(texts[1], random_.one_of(tail_of(route, 2)));
  if (entry.empty()) return;
  const std::size_t back = random_.chance(0.5F) ? entry.size() + random_.below(2) : few(length);
  if (!go_along(driver, route, length - std::min(back, length))) return;
  try_steps(driver, entry);
  probe(approach, driver);
}

void ConditionAgent::plan(const Approach& approach, Driver& driver) {
  const Route start = start_of(approach, /*by_link=*/true);
  const std::size_t length = start.actions.size();
  if (!go_along(driver, start, random_.chance(0.3F) ? 0 : length - few(length))) return;
  pursue_link(approach, driver);
}

// Plays a round of work twice, as the first may begin elsewhere, and tries the second as a lap.
void ConditionAgent::supply(const Approach& approach, Effort& effort, Driver& driver) {
  const Approach::Link link = *approach.link;
  const bool up = (approach.kind == Approach::kFromAbove) != link.is_left;
  const auto chain =
      draw_supply_chain(company_.planning_agent.experience(), link.fact, up, random_);
  const Route start = start_of(approach, /*by_link=*/true);
  if (chain.empty() || !go_along(driver, start, random_.chance(0.5F) ? 0 : start.actions.size()))
    return;
  std::size_t first = 0;
  for (int round = 0; round < 2; ++round) {
    first = driver.route().actions.size();
    for (const SharedSample& sample : chain) work(*sample, driver);
  }
  if (driver.route().actions.size() <= first) return;  // As when the round ends on the way back.
  const auto actions = std::span(driver.route().actions).subspan(first);
  run_laps(approach, {driver.route(), {actions.begin(), actions.end()}}, effort, driver);
}

// Goes to where the sample was taken, and plays its action for as long as that does as much.
void ConditionAgent::work(const Sample& sample, Driver& driver) {
  const Geography& geography = company_.walker.map().geography();
  const ActionId action = sample.route.actions.back();
  std::vector<Need> modes = company_.planning_agent.needs_of(action, sample.before);
  std::erase_if(modes, [](const Need& need) { return need.test != Test::kIs; });
  if (geography.is_known())
    company_.walker.walk(geography.spot(sample.before), driver, kLongestDelivery);
  company_.planning_agent.pursue(modes, driver);
  for (std::size_t times = 0; times < kLongestLap && try_step(driver, action); ++times) {
    const bool overdrawn = std::ranges::any_of(driver.changes(), [](const FactChange& change) {
      return amount_of(change) < 0 && change.before.number() >= 0 && change.after.number() < 0;
    });
    if (company_.situation.effects().empty() || !driver.alive() || overdrawn) {
      go_along(driver, Route(driver.route()), driver.route().actions.size() - 1);
      return;
    }
  }
}

// Makes the comparison with more of something, or with what it had got in fewer steps.
void ConditionAgent::stock_up(const Approach& approach, Driver& driver) {
  const Route route = approach.best.route;
  if (!go_along(driver, route, route.actions.size() - 1)) return;
  const Facts& facts = driver.now().facts;
  const Operands& operands = approach.operands;
  const bool afresh = random_.chance(0.15F);
  std::vector<Need> needs;
  std::vector<Need> short_of;  // Those that may be the operand.
  for (const auto& [fact, test, value, doubtful] : company_.planning_agent.holdings(facts)) {
    if (company_.situation.profiles()[fact].role == FactRole::kVital) continue;
    if (!afresh || random_.chance(0.7F)) needs.push_back({fact, Test::kAtLeast, value});
    if (operands.numbers && value.number() == std::min(operands.left, operands.right))
      short_of.push_back({fact, Test::kAtLeast,
                          Value::real(value.number() + std::max(std::abs(operands.gap), 1.0))});
  }
  if (afresh) {
    if (!driver.go_to(Route(route.seed))) return;
  } else if (!short_of.empty() && random_.chance(0.7F)) {
    needs.push_back(random_.one_of(short_of));
  } else {
    std::ranges::copy(company_.planning_agent.something_more(facts), std::back_inserter(needs));
  }
  company_.planning_agent.pursue(needs, driver);
  try_step(driver, route.actions.back());
}

void ConditionAgent::pursue_link(const Approach& approach, Driver& driver) {
  const Approach::Link link = *approach.link;
  const bool up = (approach.kind == Approach::kFromAbove) != link.is_left;
  for (const double beyond : {0, 1}) {
    const Need need{link.fact, up ? Test::kAtLeast : Test::kAtMost,
                    Value::real(link.other + (up ? beyond : -beyond))};
    if (!approach.open || !company_.planning_agent.pursue({need}, driver)) return;
    probe(approach, driver);
  }
}

// Takes a state that has what the comparison wants to where the comparison is made.
void ConditionAgent::deliver(const Approach& approach, Driver& driver) {
  const Route way = start_of(approach, /*by_link=*/false);
  const Route ready = *approach.ready;
  if (way.actions.empty() || !go_along(driver, way, way.actions.size() - 1)) return;
  const Spot spot = company_.walker.here(driver);
  std::vector<Need> needs =
      company_.planning_agent.needs_of(way.actions.back(), driver.now().facts);
  if (!go_along(driver, ready, ready.actions.size())) return;

  // The way there may cost a little of what was saved up.
  if (approach.link && random_.chance(0.3F))
    try_steps(driver, tail_of(ready, 1 + few(kLongestLap)));
  const float draw = random_.fraction();
  if (draw < 0.5F && company_.walker.map().geography().is_known()) {
    company_.walker.walk(spot, driver, kLongestDelivery);
  } else if (draw < 0.7F) {
    company_.planning_agent.pursue(needs, driver);
  } else {
    try_steps(driver, tail_of(way, 1 + few(kLongestStretch)));
  }
  probe(approach, driver);
}

// For puzzles, in which the way to the goal first leads away from it.
void ConditionAgent::exhaust(const Approach& approach, Effort& effort, Driver& driver) {
  const Route& best = approach.best.route;
  const auto outgrown = [&] {
    constexpr std::size_t kFirstGraph = 2000;  // States.
    return approach.best.distance < effort.distance_of_graph &&
           effort.graph->size() > kFirstGraph << effort.graphs;
  };
  if (!effort.graph || effort.graph->is_spent() || outgrown()) {
    // If facts gave out without a win, the rest of the state is hidden.
    const bool by_snapshot = effort.graph && effort.graph->is_closed() && random_.chance(0.5F);
    const std::size_t steps = effort.graphs == 0 && best.actions.size() < kLongestLap
                                  ? 0
                                  : best.actions.size() - 1 - few(best.actions.size() - 1);
    StateGraph::View view;
    view.key = [this, &approach, by_snapshot](Driver& at) {
      if (by_snapshot) return snapshot_key(at);
      const bool measured = at.stepped() && approach.measured_at == at.steps();
      return state_key(at, company_.situation.profiles()) +
             (measured ? approach.latest_operands : 0);
    };
    view.distance = [this, &approach](const Driver& at) {
      return company_.approaches.distance(approach, at);
    };
    graphs_ += effort.graph ? 0 : 1;
    effort.graph = std::make_unique<StateGraph>(prefix(best, steps, driver), std::move(view));
    effort.graphs = std::min(effort.graphs + 1, 8U);
    effort.distance_of_graph = approach.best.distance;
  }
  const bool nearest = random_.chance(0.7F);
  const std::uint64_t end = driver.steps() + kStepsOfGraphTurn;
  while (driver.steps() < end && !driver.exhausted() && !effort.graph->is_spent())
    effort.graph->expand(driver, nearest);
}

void ConditionAgent::reseed(const Approach& approach, Driver& driver) {
  const std::vector<ActionId> actions = approach.best.route.actions;
  if (driver.go_to(Route(random_.below(kSeedsDrawnFrom)))) try_steps(driver, actions);
}

// Where comparisons cannot be seen, text is still worth entering.
void ConditionAgent::echo(Driver& driver) {
  const Phrases::Message* message =
      aims_.constants.empty() || random_.chance(0.7F) ? phrases_.message() : nullptr;
  const std::optional<Route> start = company_.base.promising(/*greedy=*/false);
  if (!start || (message == nullptr && aims_.constants.empty())) return;
  const Seed seed = message == nullptr || slow_resets_ ? start->seed : message->seed;
  const std::vector<ActionId> entry = phrases_.enter(
      message == nullptr ? random_.one_of(aims_.constants) : message->text, std::nullopt);
  if (entry.empty() || !driver.go_to(seed == start->seed ? *start : Route(seed))) return;
  if (seed != start->seed) try_steps(driver, start->actions);
  try_steps(driver, entry);
  try_step(driver, action_near(driver.route(), driver));
}

}  // namespace playprobe
