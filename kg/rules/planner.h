// Chains learned rules backwards from a goal to the next action to play. It plans again whenever a
// step fails, so chance and rules that are slightly wrong cost a detour and not the plan.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "playprobe/kg/rules/operator.h"

namespace playprobe {

class Planner {
 public:
  static constexpr float kUnreachable = 10'000;

  // The needs of each must include those that make its action legal.
  explicit Planner(std::vector<Operator> operators = {});

  // What to play for the hardest need that is unmet. Null if no rule leads there.
  const Operator* next(std::span<const Need> goal, const Facts& facts);

  // Makes an operator dearer, after it failed or led in a circle, until `forgive`.
  void blame(const Operator& failed);
  void forgive();

 private:
  // A way for a fact to move, with the best operators for it.
  struct Node {
    std::vector<std::uint32_t> achievers;
    float cost = kUnreachable;
    std::uint32_t best = 0;
    std::uint32_t plan = 0;  // The last that priced it.
  };
  struct Gap {
    std::uint32_t node = 0;
    float size = 0;
  };

  std::uint32_t node_for(const Need& need);
  void find_gaps(std::span<const Need> needs, std::span<const std::uint32_t> nodes,
                 const Facts& facts, std::vector<Gap>& gaps) const;
  float cost_of(const Gap& gap) const;
  void solve(const std::vector<Gap>& goal, const Facts& facts);
  std::optional<const Operator*> follow(std::vector<Gap> gaps, const Facts& facts) const;

  std::vector<Operator> operators_;
  std::unordered_map<FactId, std::vector<std::uint32_t>> by_fact_;
  std::unordered_map<Hash, std::uint32_t> node_ids_;
  std::vector<Node> nodes_;
  // By operator.
  std::vector<std::vector<std::uint32_t>> need_nodes_;
  std::vector<std::vector<Gap>> gaps_;
  std::vector<float> efforts_;
  std::vector<float> blame_;
  std::uint32_t plan_ = 1;
  std::uint32_t steps_left_ = 0;  // Until the plan is made again.
};

}  // namespace playprobe
