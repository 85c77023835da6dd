#include "playprobe/agents/tree/tree_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "playprobe/agents/core/playing.h"

namespace playprobe {
namespace {

// An action's worth in other states counts as so many tries in this one. In practice, most of what
// one try shows is luck.
constexpr double kPriorTriesInPractice = 100;
constexpr double kPriorTriesLookingAhead = 3;
// For returns from 0 to 1. UCB1's own constant, 1.4, is known to explore too much in games.
constexpr double kOptimism = 0.5;
// Of a random action in a state that has come again, since play might go round for good.
constexpr float kChanceOfEscape = 0.1F;
constexpr float kChanceOfEscapeInEarnest = 0.01F;

}  // namespace

void TreeSearch::practise(std::uint64_t steps) {
  prior_tries_ = kPriorTriesInPractice;
  // A seed that is over at once takes no step, and still has to count.
  for (std::uint64_t played = 0; played < steps && !driver_.exhausted();) {
    driver_.go_to(Route(static_cast<Seed>(random_.roll())));
    simulate();
    played += 1 + driver_.route().actions.size();
  }
}

void TreeSearch::look_ahead(std::uint32_t simulations) {
  prior_tries_ = kPriorTriesLookingAhead;
  const Route here = driver_.save();
  for (std::uint32_t done = 0; done < simulations && driver_.can_step(); ++done) {
    simulate();
    driver_.go_to(here);
  }
}

void TreeSearch::begin(std::uint64_t seed) {
  random_ = Random(seed);
  visited_.clear();
}

ActionId TreeSearch::best() {
  if (!visited_.insert(state()).second && random_.chance(kChanceOfEscapeInEarnest))
    return *any_legal_action(driver_, random_);
  static const Node unknown;
  const auto node = nodes_.find(state());
  return choose(node != nodes_.end() ? node->second : unknown, seats_.to_move(driver_.now().facts),
                0);
}

void TreeSearch::simulate() {
  std::vector<Move> moves;
  bool may_grow = true;
  ++simulations_;
  while (driver_.can_step()) {
    const std::uint32_t seat = seats_.to_move(driver_.now().facts);
    const auto known = nodes_.find(state());
    Node* node = known != nodes_.end() ? &known->second : nullptr;
    const bool again = node != nullptr && node->last_simulation == simulations_;
    const bool chooses = node != nullptr && !(again && random_.chance(kChanceOfEscape));
    const ActionId action =
        chooses ? choose(*node, seat, again ? 0 : kOptimism) : *any_legal_action(driver_, random_);
    if (node == nullptr && std::exchange(may_grow, false)) node = &nodes_[state()];
    if (node != nullptr) node->last_simulation = simulations_;
    driver_.step(action);
    const double reward = Seats::number_in(driver_.now().facts, kReward);
    moves.push_back({again ? nullptr : node, seat, action, seats_.has_returns() ? 0 : reward});
  }
  back_up(moves, seats_.returns(driver_.now().facts, /*rewards=*/0));
}

void TreeSearch::back_up(std::span<const Move> moves, std::vector<double> earned) {
  for (const Move& move : moves | std::views::reverse) {
    earned[0] += move.reward;
    if (!std::ranges::all_of(earned, [](double each) { return std::isfinite(each); })) return;
    if (move.node == nullptr) continue;
    Node& node = *move.node;
    const double own = earned[move.seat];
    lowest_ = std::min(lowest_, own);
    highest_ = std::max(highest_, own);
    if (node.all.count > 0) advantages_[mix(move.seat, move.action)].add(own - node.all.value());
    node.arms[move.action].add(own);
    node.all.add(own);
  }
}

Hash TreeSearch::state() const {
  Hash sum = 0;
  for (const Fact& fact : driver_.now().facts.all()) {
    if (fact.id != kReward) sum += mix(fact.id, fact.value.hash());
  }
  return sum;
}

ActionId TreeSearch::choose(const Node& node, std::uint32_t seat, double optimism) {
  const Outcome& now = driver_.now();
  const std::uint32_t count =
      now.all_legal ? driver_.vocabulary().listed_actions : now.legal.size();
  const Mean& all = node.all;
  const double bonus =
      optimism * std::max(highest_ - lowest_, 1e-9) * std::sqrt(std::log(all.count + 2));
  ActionId best = 0;
  double best_score = -std::numeric_limits<double>::infinity();
  std::uint32_t ties = 0;
  for (std::uint32_t place = 0; place < count; ++place) {
    const ActionId action = now.all_legal ? place : now.legal[place];
    const auto arm = node.arms.find(action);
    const Mean own = arm != node.arms.end() ? arm->second : Mean();
    const auto usual = advantages_.find(mix(seat, action));
    const double prior = usual != advantages_.end() ? usual->second.value() : 0;
    const double advantage =
        (own.sum - own.count * all.value() + prior_tries_ * prior) / (own.count + prior_tries_);
    const double score = advantage + bonus / std::sqrt(own.count + 0.25);
    if (score < best_score) continue;
    ties = score > best_score ? 1 : ties + 1;
    best_score = score;
    if (random_.below(ties) == 0) best = action;
  }
  return best;
}

}  // namespace playprobe
