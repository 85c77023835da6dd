#include "playprobe/agents/ca2/collector.h"

#include <cmath>

#include "playprobe/envs/batch/step.h"

namespace playprobe::ca2 {
namespace {

constexpr std::uint32_t kRare = 4;  // Demonstrations.
constexpr std::size_t kSeedsKept = 32;
constexpr float kChainShare = 0.2F;
constexpr std::size_t kChain = 3;
// A way that is shrunk whole never shows how to go on after a mistake.
constexpr float kLateStartShare = 0.3F;

Standing standing_of(const Standings& standings, const std::string& function) {
  const auto found = standings.find(function);
  return found == standings.end() ? Standing() : found->second;
}

// How much a function has to gain from more play.
float need(const Standing& standing) {
  const bool hopeless = standing.attempts > 200 && standing.success < 0.005F;
  return hopeless ? 0.3F : 1.03F - standing.success;
}

}  // namespace

Collector::Collector(const TrainingGame& training_game, const TrainingOptions& training,
                     const Options& options, std::uint64_t seed)
    : step_budget_(training_game.cheap_steps ? StepBudget{2000, 60, 1} : StepBudget{400, 12, 16}),
      random_(seed),
      group_(training_game, training),
      route_finder_(group_, seed),
      batch_player_(group_, options),
      maker_(group_, options) {}

void Collector::take_in(const Import& import, const Model& model, const Test& out_of_time) {
  const bool rare = standing_of(model.standings, import.way.goal).demonstrations < kRare;
  demonstrate(import.way, import.shrunk ? 0 : step_budget_.effort, rare, model, out_of_time);
}

void Collector::improve(const Model& model, Policy* policy, const Test& out_of_time) {
  const std::uint64_t before = steps();
  std::vector<Way> ways = route_finder_.search(model.standings, step_budget_.search_steps);
  if (policy != nullptr) practise(model, *policy, ways);
  edit(std::move(ways), model, 2 * (steps() - before), out_of_time);
}

Seed Collector::next_seed() {
  if (attempts_++ % step_budget_.attempts_per_reset != 0) return random_.one_of(seeds_);
  if (seeds_.size() == kSeedsKept) seeds_.pop_front();
  return seeds_.emplace_back(random_.below(kFirstUnseenSeed));
}

void Collector::practise(const Model& model, Policy& policy, std::vector<Way>& ways) {
  std::vector<const std::string*> functions;
  std::vector<float> needs;  // Added up, as are the depths.
  std::vector<float> depths;
  for (const auto& [function, standing] : model.standings) {
    functions.push_back(&function);
    needs.push_back((needs.empty() ? 0 : needs.back()) + need(standing));
    depths.push_back((depths.empty() ? 0 : depths.back()) +
                     standing.length * standing.length * (standing.success + 0.01F));
  }
  const auto draw = [&](const std::vector<float>& sums) {
    const auto place = std::ranges::lower_bound(sums, random_.fraction() * sums.back());
    return *functions[place - sums.begin()];
  };
  std::vector<Attempt> attempts(std::size_t{2} * batch_player_.size());
  for (Attempt& attempt : attempts) {
    attempt = {next_seed(), random_.roll()};
    // Several deep goals in a row lead to states that search alone would seldom get to.
    if (random_.chance(kChainShare)) {
      while (attempt.goals.size() + 1 < kChain) attempt.goals.push_back(draw(depths));
    }
    attempt.goals.push_back(draw(needs));
  }
  batch_player_.play(policy, attempts);

  const Attempt* farthest = &attempts.front();
  std::map<std::string, Way> passed;
  for (const Attempt& attempt : attempts) {
    review(attempt, model.standings, ways);
    if (attempt.arrivals.size() > farthest->arrivals.size()) farthest = &attempt;
    for (const auto& [function, step] : attempt.entered) {
      if (!is_weak(model.standings, function) || function == attempt.goals.front()) continue;
      Way& way = passed[function];
      if (way.goal.empty() || step < way.taught()) way = {prefix(attempt.script, step), function};
    }
  }
  for (auto& [function, way] : passed) ways.push_back(std::move(way));
  if (farthest->arrivals.size() > 1)
    route_finder_.show(prefix(farthest->script, farthest->arrivals.back()));
}

void Collector::review(const Attempt& attempt, const Standings& standings, std::vector<Way>& ways) {
  collected_.attempts.emplace_back(attempt.goals.front(), !attempt.arrivals.empty());
  std::uint32_t began = 0;
  for (std::size_t i = 0; i < attempt.arrivals.size(); ++i) {
    const std::uint32_t end = attempt.arrivals[i];
    const Standing standing = standing_of(standings, attempt.goals[i]);
    // A way that is longer than the demonstrations has something to teach once it is shrunk.
    const float slack = 1 - standing.length / static_cast<float>(end - began);
    if (random_.chance(std::max(4 * need(standing), slack))) {
      const bool late = standing.demonstrations >= kRare && random_.chance(kLateStartShare);
      ways.push_back({prefix(attempt.script, end), attempt.goals[i],
                      began + (late ? random_.below(end - began) : 0)});
    }
    began = end;
  }
}

// The neediest first. Once the steps are spent, the way to a function that has no demonstration
// waits for the next turn, and the rest are dropped.
void Collector::edit(std::vector<Way> ways, const Model& model, std::uint64_t steps,
                     const Test& out_of_time) {
  for (auto& [goal, way] : std::exchange(waiting_, {})) ways.push_back(std::move(way));
  std::vector<std::pair<float, std::size_t>> order;
  for (const Way& way : ways) {
    const Standing standing = standing_of(model.standings, way.goal);
    const float known = std::sqrt(static_cast<float>(standing.demonstrations + 1));
    const auto cost = static_cast<float>(way.taught() + 8);
    order.emplace_back((0.2F + random_.fraction()) * (need(standing) + 0.1F) / known / cost,
                       order.size());
  }
  std::ranges::sort(order, std::greater());
  // What one long way overspends is taken from later turns.
  credit_ = std::min<std::int64_t>(credit_, 0) + static_cast<std::int64_t>(steps);
  for (const auto& [priority, place] : order) {
    const Way& way = ways[place];
    const auto fresh = std::ranges::count(collected_.demonstrations, way.goal,
                                          [](const Demonstration& each) { return each.way.goal; });
    const auto count = standing_of(model.standings, way.goal).demonstrations + fresh;
    if (credit_ > 0 && !out_of_time()) {
      const std::uint64_t before = this->steps();
      demonstrate(way, step_budget_.effort, count < kRare, model, out_of_time);
      credit_ -= static_cast<std::int64_t>(this->steps() - before);
    } else if (count == 0) {
      Way& kept = waiting_[way.goal];
      if (kept.goal.empty() || way.taught() < kept.taught()) kept = way;
    }
  }
}

void Collector::demonstrate(const Way& way, std::uint32_t effort, bool show, const Model& model,
                            const Test& out_of_time) {
  auto demonstration = maker_.edit(way, effort, model.shape, out_of_time);
  if (!demonstration) return;
  if (show) route_finder_.show(demonstration->way.script);
  collected_.demonstrations.push_back(*std::move(demonstration));
}

}  // namespace playprobe::ca2
