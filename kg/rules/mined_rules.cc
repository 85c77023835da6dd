#include "playprobe/kg/rules/mined_rules.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace playprobe {

void MinedRules::merge(MinedRules more) {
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
  restless.merge(more.restless);
}

std::span<const Rule> MinedRules::rules_of(const std::string& action) const {
  const auto first = std::partition_point(rules.begin(), rules.end(),
                                          [&](const Rule& rule) { return rule.action < action; });
  return {first, std::partition_point(first, rules.end(),
                                      [&](const Rule& rule) { return rule.action == action; })};
}

}  // namespace playprobe
