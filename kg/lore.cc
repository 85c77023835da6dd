#include "playprobe/kg/lore.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace playprobe {

void Lore::merge(Lore more) {
  const auto theirs_lead = [&](const std::string& action) {
    return more.actions[action] >= actions[action];
  };
  std::vector<Rule> merged;
  for (const bool theirs : {false, true}) {
    for (const Rule& rule : theirs ? more.rules : rules) {
      const auto rivals = (theirs ? *this : more).rules_of(rule.action);
      const auto alike = [&](const Rule& rival) { return rival.effect.like(rule.effect); };
      if (theirs == theirs_lead(rule.action) || std::none_of(rivals.begin(), rivals.end(), alike)) {
        merged.push_back(rule);
      }
    }
  }
  std::stable_sort(merged.begin(), merged.end(), [](const Rule& a, const Rule& b) {
    return std::tie(a.action, a.effect.fact) < std::tie(b.action, b.effect.fact);
  });
  rules = std::move(merged);

  for (const auto& [action, tries] : more.actions) {
    actions[action] = std::max(actions[action], tries);
  }
  for (const auto& [fact, range] : more.facts) {
    Range& own = facts[fact];
    own = {std::min(own.lowest, range.lowest), std::max(own.highest, range.highest)};
  }
  for (auto& [line, witness] : more.lines) {
    const auto [own, added] = lines.try_emplace(line, witness);
    if (!added && simpler(witness, own->second)) own->second = std::move(witness);
  }
  values.merge(more.values);
  tasks.merge(more.tasks);
  functions.merge(more.functions);
}

std::span<const Rule> Lore::rules_of(const std::string& action) const {
  const auto first = std::partition_point(rules.begin(), rules.end(),
                                          [&](const Rule& rule) { return rule.action < action; });
  return {first, std::partition_point(first, rules.end(),
                                      [&](const Rule& rule) { return rule.action == action; })};
}

std::set<std::string> Lore::restless_facts() const {
  constexpr std::size_t kFewest = 4;
  constexpr double kByChance = 0.7;
  std::set<std::string> acting;
  std::map<std::string, std::set<std::string>> movers;
  for (const Rule& rule : rules) {
    acting.insert(rule.action);
    if (rule.chance() < kByChance) movers[rule.effect.fact].insert(rule.action);
  }
  std::set<std::string> restless;
  for (const auto& [fact, by] : movers) {
    if (by.size() >= std::max(kFewest, acting.size() / 4)) restless.insert(fact);
  }
  return restless;
}

}  // namespace playprobe
