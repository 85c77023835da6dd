#include "playprobe/verify/notes/slicing.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "playprobe/verify/notes/knowledge.h"

namespace playprobe {
namespace {

// What the steps kept so far must be given by earlier ones.
class Debts {
 public:
  Debts(NamedFacts start, const MinedRules& mined) : start_(std::move(start)), mined_(mined) {}

  // Not by the way, since another route may not pass the same things.
  bool is_paid_by(const Moment& moment) const {
    return std::ranges::any_of(mined_.rules_of(moment.action), [&](const Rule& rule) {
      const std::string& fact = rule.effect.fact;
      return texts_.contains(fact) ? moment.moves(fact) : owes(fact) && moment.delta(fact) > 0;
    });
  }

  void keep(const Moment& moment, bool last) {
    const Rule* legality = nullptr;
    const Rule* deed = nullptr;
    for (const Rule& rule : mined_.rules_of(moment.action)) {
      const std::string& fact = rule.effect.fact;
      const bool wanted = moment.moves(fact) && !is_signal(fact) && moment.delta(fact) >= 0 &&
                          (last || owes(fact) || texts_.contains(fact));
      const Rule*& best = fact.empty() ? legality : deed;
      if ((fact.empty() || wanted) && rule.applies(moment.before) &&
          (best == nullptr || rule.hits > best->hits)) {
        best = &rule;
      }
    }
    std::erase_if(texts_, [&](const std::string& fact) { return moment.moves(fact); });
    for (const Rule& rule : mined_.rules_of(moment.action)) counts_.try_emplace(rule.effect.fact);
    for (auto& [fact, count] : counts_) count = std::max(count - moment.delta(fact), 0.0);
    for (const Rule* rule : {legality, deed}) {
      if (rule != nullptr) owe(rule->needs);
    }
  }

 private:
  bool owes(const std::string& fact) const {
    const auto found = counts_.find(fact);
    const Value start = value_in(start_, fact);
    return found != counts_.end() && !start.is_text() && found->second > start.number();
  }

  void owe(const std::vector<Condition>& needs) {
    for (const Condition& need : needs) {
      if (need.test == Test::kIs) texts_.insert(need.fact);
      if (need.test != Test::kAtLeast) continue;
      counts_[need.fact] = std::max(counts_[need.fact], Value::of(need.value).number());
    }
  }

  NamedFacts start_;
  const MinedRules& mined_;
  std::map<std::string, double> counts_;
  std::set<std::string> texts_;
};

}  // namespace

Script slice(const Episode& episode, const MinedRules& mined) {
  Script script{episode.seed, {}};
  Debts debts(named_facts(episode, 0), mined);
  Moment moment{.before = named_facts(episode, episode.length())};
  for (std::size_t step = episode.length(); step > 0; --step) {
    moment.action = episode.steps[step].action;
    moment.after = std::exchange(moment.before, named_facts(episode, step - 1));
    const bool last = step == episode.length();
    if (!last && !debts.is_paid_by(moment)) continue;
    debts.keep(moment, last);
    script.actions.push_back(moment.action);
  }
  std::ranges::reverse(script.actions);
  return script;
}

}  // namespace playprobe
