// Plays every action in every state that can be reached from one state, each state once.
#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

#include "playprobe/agents/archive/fact_profiles.h"

namespace playprobe {

// Stands for the exact values of all facts, but for those that only count the steps.
Hash state_key(const Driver& driver, const FactProfiles& profiles);
// Stands for the state's snapshot, and so for all that the facts hide. Zero if it has none.
Hash snapshot_key(Driver& driver);

class StateGraph {
 public:
  struct View {
    std::function<Hash(Driver&)> key;  // States with the same are taken to be one.
    // How far the last step was from some goal, if it can tell. The nearest states go first.
    std::function<std::optional<double>(const Driver&)> distance;
    // Whether to compare the snapshots of states that have one key.
    bool checked = false;
  };

  StateGraph(Route root, View view) : root_(std::move(root)), view_(std::move(view)) {}

  // Plays the untried actions of one state: the nearest, or else the shallowest.
  void expand(Driver& driver, bool nearest);
  // Every action has been played in every state.
  bool is_closed() const { return !nodes_.empty() && expanded_ == nodes_.size() && !partial_; }
  // There is nothing more that it can do.
  bool is_spent() const { return !nodes_.empty() && (expanded_ == nodes_.size() || partial_); }
  // If `checked`: states with one key had the same snapshot, so the facts hide nothing.
  bool is_exact() const { return exact_; }
  // The same for those that took as many steps to reach, so the facts hide at most a clock.
  bool is_exact_but_for_time() const { return exact_but_for_time_; }
  std::uint32_t depth() const { return depth_; }
  bool has(Hash key) const { return ids_.contains(key); }
  std::size_t size() const { return nodes_.size(); }
  Route route_to(std::uint32_t node, const Driver& driver) const;

 private:
  struct Node {
    std::uint32_t parent = 0;
    ActionId action = 0;
    std::uint32_t depth = 0;
    std::uint32_t tried = 0;
    bool expanded = false;
    double distance = 0;
    Hash snapshot = 0;
  };

  std::uint32_t next_node(bool nearest);
  // Returns its place if the present state is new.
  std::optional<std::uint32_t> add(Driver& driver, Node node);

  Route root_;
  View view_;
  std::vector<Node> nodes_;
  std::unordered_map<Hash, std::uint32_t> ids_;
  using Ranked = std::pair<double, std::uint32_t>;
  std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> by_distance_;
  std::uint32_t oldest_ = 0;  // All before it are expanded.
  std::size_t expanded_ = 0;
  bool partial_ = false;  // Some state or action had to be left out.
  bool exact_ = true;
  bool exact_but_for_time_ = true;
  std::unordered_map<Hash, Hash> snapshots_;  // By key and depth.
  std::uint32_t depth_ = 0;
};

}  // namespace playprobe
