#include "playprobe/agents/ca2/demonstration_maker.h"

namespace playprobe::ca2 {
namespace {

constexpr std::size_t kSnapshotStride = 8;

}  // namespace

std::optional<Demonstration> DemonstrationMaker::edit(Way way, std::uint32_t effort,
                                                      const GoalShape& shape,
                                                      const std::function<bool()>& out_of_time) {
  if (effort > 0 && way.taught() > 1) shorten(way, effort, out_of_time);
  return record(way, shape);
}

void DemonstrationMaker::shorten(Way& way, std::uint32_t effort,
                                 const std::function<bool()>& out_of_time) {
  table_.driver.watch({});
  if (!group_.begin(table_.driver, way.script.seed)) return;
  std::vector<std::string>& actions = way.script.actions;
  for (std::uint32_t step = 0; step < way.start; ++step) {
    if (!table_.try_step(actions[step])) return;
  }
  scene_ = table_.driver.save();
  last_ = {.states = {state()}};
  auto whole = test({way.script.seed, {actions.begin() + way.start, actions.end()}}, way.goal);
  if (!whole) return;

  std::uint64_t tests = 0;
  const auto spent = [&] { return steps() + tests; };
  const std::uint64_t end = spent() + effort * way.taught();
  std::uint64_t shortest = whole->script.actions.size();
  std::uint64_t gained_at = spent();
  ShrinkOptions options;
  options.test = [&](const Script& candidate) {
    ++tests;
    auto witness = test(candidate, way.goal);
    if (witness && witness->script.actions.size() < shortest) {
      shortest = witness->script.actions.size();
      gained_at = spent();
    }
    return witness;
  };
  // The dear passes gain little, so it stops after about what the cheap ones cost.
  options.out_of_budget = [&] {
    return spent() > std::min(end, gained_at + 3 * shortest * (shortest + 4)) || out_of_time();
  };
  const Script shrunk = shrink(*std::move(whole), options);
  actions.resize(way.start);
  actions.insert(actions.end(), shrunk.actions.begin(), shrunk.actions.end());
}

std::optional<Witness> DemonstrationMaker::test(const Script& candidate, const std::string& goal) {
  if (candidate.seed != scene_.seed) return std::nullopt;
  const std::vector<std::string>& known = last_.script.actions;
  Driver& driver = table_.driver;
  Witness witness{{candidate.seed, {}}, {last_.states.front()}};
  Route route = scene_;
  std::size_t step = 0;
  for (; step + 1 < known.size() && step < candidate.actions.size() &&
         known[step] == candidate.actions[step];
       ++step) {
    route.append(table_.vocabulary.actions.intern(known[step]), table_.vocabulary.actions);
    witness.script.actions.push_back(known[step]);
    witness.states.push_back(last_.states[step + 1]);
    // Going there leaves a snapshot, which later candidates with the same beginning start from.
    if (step % kSnapshotStride == kSnapshotStride - 1 && driver.snapshot_of(scene_) != nullptr &&
        driver.snapshot_of(route) == nullptr) {
      driver.go_to(route);
    }
  }
  if (!driver.go_to(route)) return std::nullopt;
  for (; step < candidate.actions.size(); ++step) {
    if (!table_.try_step(candidate.actions[step])) continue;
    witness.script.actions.push_back(candidate.actions[step]);
    witness.states.push_back(state());
    if (arrived(goal)) return last_ = std::move(witness);
  }
  return std::nullopt;
}

std::optional<Demonstration> DemonstrationMaker::record(const Way& way, const GoalShape& shape) {
  table_.driver.watch({.sense = options_.sense()});
  if (!group_.begin(table_.driver, way.script.seed)) return std::nullopt;
  Demonstration demonstration{{{way.script.seed, {}}, way.goal, way.start}};
  std::vector<Reading> room;
  for (const std::string& action : way.script.actions) {
    if (!table_.driver.alive()) break;
    const StepInputs sight = sight_of(table_.driver.now(), table_.vocabulary, shape, room);
    Demonstration::Move move{{sight.readings.begin(), sight.readings.end()},
                             {sight.pixels.begin(), sight.pixels.end()}};
    if (!table_.try_step(action)) continue;
    const auto calls = table_.calls();
    move.calls.assign(calls.begin(), calls.end());
    demonstration.moves.push_back(std::move(move));
    demonstration.way.script.actions.push_back(action);
    if (demonstration.moves.size() <= way.start || !arrived(way.goal)) continue;

    demonstration.functions = table_.reader.keys();
    const Names& facts = table_.vocabulary.facts;
    for (; facts_told_ < facts.size(); ++facts_told_) {
      demonstration.facts.emplace(static_cast<std::uint32_t>(mix(facts.hash(facts_told_), 0)),
                                  facts[facts_told_]);
    }
    return demonstration;
  }
  return std::nullopt;
}

bool DemonstrationMaker::arrived(const std::string& goal) {
  return std::ranges::any_of(table_.calls(), [&](const Call& call) {
    return table_.reader.keys()[call.function] == goal;
  });
}

Hash DemonstrationMaker::state() const {
  Hash state = 0;
  for (const auto& [id, value] : table_.driver.now().facts.all()) {
    if (id != kReward) state += mix(id, value.hash());
  }
  return state;
}

}  // namespace playprobe::ca2
