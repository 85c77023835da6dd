#include "playprobe/agents/planning/state_graph.h"

#include <algorithm>

#include "playprobe/agents/core/playing.h"

namespace playprobe {
namespace {

constexpr std::size_t kMostNodes = 200'000;

}  // namespace

Hash state_key(const Driver& driver, const FactProfiles& profiles) {
  Hash key = 0;
  for (const auto& [id, value] : driver.now().facts.all()) {
    if (id == kReward) continue;
    if (id >= profiles.size() || !profiles[id].counts_steps()) key += mix(id, value.hash());
  }
  for (const ActionId action : driver.now().legal) key += mix(0, action);
  return key;
}

Hash snapshot_key(Driver& driver) {
  const std::string* kept = driver.snapshot_of(driver.route());
  const std::optional<std::string> taken = kept == nullptr ? driver.snapshot() : std::nullopt;
  return kept != nullptr || taken ? std::hash<std::string>()(kept != nullptr ? *kept : *taken) : 0;
}

Route StateGraph::route_to(std::uint32_t node, const Driver& driver) const {
  std::vector<ActionId> actions;
  for (; node != 0; node = nodes_[node].parent) actions.push_back(nodes_[node].action);
  Route route = root_;
  for (; !actions.empty(); actions.pop_back())
    route.append(actions.back(), driver.vocabulary().actions);
  return route;
}

std::optional<std::uint32_t> StateGraph::add(Driver& driver, Node node) {
  const auto [entry, added] = ids_.try_emplace(view_.key(driver), nodes_.size());
  if (added) driver.save();
  if (view_.checked && exact_but_for_time_) {
    node.snapshot = snapshot_key(driver);
    const Hash first =
        snapshots_.try_emplace(mix(entry->first, node.depth), node.snapshot).first->second;
    exact_but_for_time_ = node.snapshot != 0 && node.snapshot == first;
    exact_ &= exact_but_for_time_ && (added || node.snapshot == nodes_[entry->second].snapshot);
  }
  if (!added) return std::nullopt;
  depth_ = std::max(depth_, node.depth);
  nodes_.push_back(node);
  partial_ |= nodes_.size() >= kMostNodes;
  return entry->second;
}

std::uint32_t StateGraph::next_node(bool nearest) {
  while (!by_distance_.empty() && nodes_[by_distance_.top().second].expanded) by_distance_.pop();
  while (nodes_[oldest_].expanded) ++oldest_;
  return nearest && !by_distance_.empty() ? by_distance_.top().second : oldest_;
}

void StateGraph::expand(Driver& driver, bool nearest) {
  if (nodes_.empty()) {
    if (!driver.go_to(root_) && driver.exhausted()) return;
    add(driver, {});
  }
  if (is_spent()) return;
  const std::uint32_t place = next_node(nearest);
  const Route route = route_to(place, driver);
  std::vector<std::pair<std::uint32_t, std::optional<double>>> children;
  std::optional<double> least;
  while (!driver.exhausted()) {
    const bool there = driver.route().key == route.key || driver.go_to(route);
    if (driver.exhausted()) break;
    const Outcome& now = driver.now();
    const std::size_t count = now.all_legal ? driver.vocabulary().listed_actions : now.legal.size();
    if (!there || !driver.alive() || nodes_[place].tried >= count) {
      partial_ |= !there;
      nodes_[place].expanded = true;
      ++expanded_;
      break;
    }
    const std::uint32_t turn = nodes_[place].tried++;
    const ActionId action = now.all_legal ? turn : now.legal[turn];
    if (!try_step(driver, action)) continue;  // It ends the game's process, so it leads nowhere.
    const std::optional<double> distance = view_.distance ? view_.distance(driver) : std::nullopt;
    if (distance) least = std::min(least.value_or(*distance), *distance);
    if (!driver.alive()) continue;
    if (const auto child = add(driver, {place, action, nodes_[place].depth + 1}))
      children.emplace_back(*child, distance);
  }
  // Where only one action shows the distance, a state is as near as the one before it.
  for (const auto& [child, distance] : children) {
    nodes_[child].distance = distance.value_or(least.value_or(nodes_[place].distance));
    if (view_.distance) by_distance_.emplace(nodes_[child].distance, child);
  }
}

}  // namespace playprobe
