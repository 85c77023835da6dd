#include "playprobe/kg/rules/planner.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace playprobe {
namespace {

constexpr std::size_t kMaxAchievers = 16;
constexpr int kMaxPasses = 16;
constexpr std::uint32_t kStepsPerPlan = 12;
constexpr float kLeastChance = 0.02F;

bool helps(const Effect& effect, const Need& need) {
  switch (need.test) {
    case Test::kAtLeast:
      return effect.way == Effect::Way::kUp;
    case Test::kAtMost:
      return effect.way == Effect::Way::kDown;
    case Test::kIs:
    case Test::kIsNot:
      break;
  }
  return effect.way == Effect::Way::kTo && passes(effect.value, need.test, need.value);
}

// A rule of chance is often a side effect, whose true cause is not among its needs.
float effort(const Operator& step) {
  const float chance = std::max(step.chance, kLeastChance);
  return 1 / (chance * std::sqrt(chance));
}

}  // namespace

Planner::Planner(std::vector<Operator> operators)
    : operators_(std::move(operators)),
      need_nodes_(operators_.size()),
      gaps_(operators_.size()),
      blame_(operators_.size()) {
  std::ranges::stable_sort(operators_, {}, [](const Operator& step) {
    return effort(step) + static_cast<float>(step.needs.size()) / 8;
  });
  for (std::uint32_t i = 0; i < operators_.size(); ++i) {
    by_fact_[operators_[i].effect.fact].push_back(i);
    efforts_.push_back(effort(operators_[i]));
  }
  for (std::size_t i = 0; i < operators_.size(); ++i) {
    for (const Need& need : operators_[i].needs) need_nodes_[i].push_back(node_for(need));
  }
}

std::uint32_t Planner::node_for(const Need& need) {
  const bool text = need.test == Test::kIs || need.test == Test::kIsNot;
  const Hash key =
      mix(need.fact * 4U + static_cast<unsigned>(need.test), text ? need.value.bits : 0);
  const auto [place, added] = node_ids_.try_emplace(key, nodes_.size());
  if (added) {
    Node& node = nodes_.emplace_back();
    for (const std::uint32_t i : by_fact_[need.fact]) {
      if (node.achievers.size() < kMaxAchievers && helps(operators_[i].effect, need)) {
        node.achievers.push_back(i);
      }
    }
  }
  return place->second;
}

void Planner::find_gaps(std::span<const Need> needs, std::span<const std::uint32_t> nodes,
                        const Facts& facts, std::vector<Gap>& gaps) const {
  gaps.clear();
  for (std::size_t i = 0; i < needs.size(); ++i) {
    const Value value = facts[needs[i].fact];
    if (passes(value, needs[i].test, needs[i].value)) continue;
    const bool counted = !value.is_text() && !needs[i].value.is_text();
    const double size = counted ? std::abs(needs[i].value.number() - value.number()) : 0;
    gaps.push_back({nodes[i], static_cast<float>(size)});
  }
}

float Planner::cost_of(const Gap& gap) const {
  const Node& node = nodes_[gap.node];
  if (node.cost >= kUnreachable) return kUnreachable;
  const Operator& step = operators_[node.best];
  if (gap.size <= step.amount) return node.cost;
  // Later rounds find the tools at hand, and need only the materials.
  const float again = std::min(node.cost, 2 * efforts_[node.best]);
  return node.cost + again * (std::ceil(gap.size / static_cast<float>(step.amount)) - 1);
}

void Planner::solve(const std::vector<Gap>& goal, const Facts& facts) {
  ++plan_;
  steps_left_ = kStepsPerPlan;
  std::vector<std::uint32_t> open;
  const auto meet = [&](const std::vector<Gap>& gaps) {
    for (const Gap& gap : gaps) {
      if (std::exchange(nodes_[gap.node].plan, plan_) == plan_) continue;
      open.push_back(gap.node);
      nodes_[gap.node].cost = kUnreachable;
    }
  };
  meet(goal);
  for (std::size_t at = 0; at < open.size(); ++at) {  // NOLINT(modernize-loop-convert): it grows.
    for (const std::uint32_t i : nodes_[open[at]].achievers) {
      find_gaps(operators_[i].needs, need_nodes_[i], facts, gaps_[i]);
      meet(gaps_[i]);
      // The achievers come cheapest first, so none after one that can be played now is better.
      if (gaps_[i].empty() && blame_[i] == 0) break;
    }
  }
  bool cheaper = true;
  for (int pass = 0; pass < kMaxPasses && std::exchange(cheaper, false); ++pass) {
    for (auto at = open.rbegin(); at != open.rend(); ++at) {
      Node& node = nodes_[*at];
      for (const std::uint32_t i : node.achievers) {
        if (efforts_[i] >= node.cost) break;
        float cost = efforts_[i] + blame_[i];
        for (const Gap& gap : gaps_[i]) {
          cost += cost_of(gap);
          if (cost >= node.cost) break;
        }
        if (cost < node.cost) {
          node.cost = cost;
          node.best = i;
          cheaper = true;
        }
        if (gaps_[i].empty() && blame_[i] == 0) break;
      }
    }
  }
}

// What is easy to get, such as a place or a free hand, is also easy to lose, so it comes last.
// Nothing if the plan does not cover these facts.
std::optional<const Operator*> Planner::follow(std::vector<Gap> gaps, const Facts& facts) const {
  constexpr int kMaxDepth = 64;
  const Operator* step = nullptr;
  for (int depth = 0; depth < kMaxDepth; ++depth) {
    for (const Gap& gap : gaps) {
      if (nodes_[gap.node].plan != plan_) return std::nullopt;
    }
    const auto lost = std::erase_if(gaps, [&](auto& gap) { return cost_of(gap) >= kUnreachable; });
    if (lost > 0 && step != nullptr) return std::nullopt;
    if (gaps.empty()) return step;
    const Gap hardest =
        *std::ranges::max_element(gaps, {}, [&](const Gap& gap) { return cost_of(gap); });
    const std::uint32_t best = nodes_[hardest.node].best;
    step = &operators_[best];
    find_gaps(step->needs, need_nodes_[best], facts, gaps);
  }
  return std::nullopt;
}

const Operator* Planner::next(std::span<const Need> goal, const Facts& facts) {
  std::vector<std::uint32_t> nodes;
  for (const Need& need : goal) nodes.push_back(node_for(need));
  std::vector<Gap> gaps;
  find_gaps(goal, nodes, facts, gaps);
  if (steps_left_ > 0) {
    --steps_left_;
    if (const auto step = follow(gaps, facts)) return *step;
  }
  solve(gaps, facts);
  return follow(gaps, facts).value_or(nullptr);
}

void Planner::blame(const Operator& failed) {
  float& blame = blame_[&failed - operators_.data()];
  blame += 1 + 2 * blame * failed.chance;
  steps_left_ = 0;
}

void Planner::forgive() {
  std::ranges::fill(blame_, 0.0F);
  steps_left_ = 0;
}

}  // namespace playprobe
