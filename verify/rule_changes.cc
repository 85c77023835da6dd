#include "playprobe/verify/rule_changes.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "playprobe/kg/triples.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kFewestHits = 3;
constexpr std::uint64_t kFewestTries = 4;
constexpr std::size_t kMaxChanges = 12;
constexpr std::size_t kMaxExperiments = 16;
constexpr Seed kOtherSeeds = 8;

bool has_one_amount(const Rule& rule) {
  std::uint32_t all = 0;
  for (const Amount& amount : rule.amounts) all += amount.count;
  return rule.amounts.front().count * 10 >= all * 8;
}

bool is_steady(const Rule& rule, const std::set<std::string>& restless) {
  return is_purpose(rule, restless) && rule.chance() >= 0.7 && rule.hits >= kFewestHits &&
         !rule.effect.is_text();
}

// Not something that the action does only in a corner of the game.
bool is_main(const Rule& rule, const Lore& lore) {
  return std::ranges::none_of(lore.rules_of(rule.action), [&](const Rule& own) {
    return is_purpose(own, lore.restless) && own.hits > 5 * rule.hits;
  });
}

bool ever_gives(const Lore& lore, const Rule& rule) {
  return std::ranges::any_of(lore.rules_of(rule.action), [&](const Rule& own) {
    return own.effect.like(rule.effect) && own.gives(rule.effect.amount());
  });
}

// Whether some rule of `lore` would have the action do the same from these facts.
bool foresees(const Lore& lore, const Rule& rule, const NamedFacts& before) {
  return std::ranges::any_of(lore.rules_of(rule.action), [&](const Rule& own) {
    return own.effect.like(rule.effect) && own.chance() >= 0.3 && own.applies(before) &&
           (own.gives(rule.effect.amount()) || !has_one_amount(rule));
  });
}

// One action may do different things to different things, as "sell" does.
bool same_deed(const Rule& was, const Rule& is) {
  const auto within = [](const Rule& a, const Rule& b) {
    return std::ranges::all_of(a.with, [&](const Change& change) {
      return std::ranges::any_of(b.with, [&](const Change& own) { return own.like(change); });
    });
  };
  const auto clash = [&](const Condition& need) {
    return need.test == Test::kIs && std::ranges::any_of(is.needs, [&](const Condition& own) {
             return own.test == Test::kIs && own.fact == need.fact && own.value != need.value;
           });
  };
  return was.effect.like(is.effect) && (within(was, is) || within(is, was)) &&
         std::ranges::none_of(was.needs, clash);
}

// Its scenario is the old version's episode.
Finding finding_of(const Episode& old_way, const Contrast& step, const std::string& fact) {
  const auto& [was, is] = step.moments;
  const Proof proof = proof_of(old_way, {fact});
  Finding finding;
  finding.id = short_id(mix(hash_text(is.action), hash_text(family_of(fact))));
  finding.kind = "change";
  finding.summary = fmt::format("`{}`: {} changes by {:+.7g}, was {:+.7g}", is.action, fact,
                                is.delta(fact), was.delta(fact));
  finding.after_other_change = true;
  finding.script = proof.script;
  finding.all_actions = {is.action};
  finding.other_invariants = proof.other_invariants;
  finding.facts = {
      {fact, proof.facts.at(fact), value_in(was.before, fact).number() + is.delta(fact)}};
  return finding;
}

class RuleComparison {
 public:
  RuleComparison(const Declarations& declarations, Prover& prover)
      : declarations_(declarations), prover_(prover) {}

  // Plays the shortest way to one version's rule on the other version too.
  std::optional<Finding> by_experiment(Side side, const Rule& rule) {
    const std::string& fact = rule.effect.fact;
    const auto agreed = pair(side, rule, rule.witness());
    if ((agreed && !differ(agreed->step, fact)) || ++shrunk_ > kMaxExperiments) return std::nullopt;
    const auto way = prover_.shorten(side, rule, rule.amounts.front());
    if (!way) return std::nullopt;
    Script script = script_of(*way);
    const auto first = pair(side, rule, script);
    if (!first || !differ(first->step, fact) || declarations_.declares(first->step, fact) ||
        same(value_in(first->step.moments[kOld].after, fact),
             value_in(first->step.moments[kNew].after, fact))) {
      return std::nullopt;
    }
    // Luck, or a state that no fact shows, would not do the same on other seeds.
    int repeats = 0;
    for (Seed more = 0; more < kOtherSeeds && !prover_.out_of_time(); ++more) {
      ++script.seed;
      auto again = pair(side, rule, script);
      // In another world the way may be longer.
      for (Script longer = script; !again && longer.actions.size() < script.actions.size() + 2;) {
        longer.actions.push_back(rule.action);
        again = pair(side, rule, longer);
      }
      if (again && !differ(again->step, fact)) return std::nullopt;
      repeats += again ? 1 : 0;
    }
    if (repeats < 2) return std::nullopt;
    Finding finding = finding_of(first->old_way, first->step, fact);
    finding.detail = fmt::format("Found by comparing rules. Only the {} version has: {}\n",
                                 side == kOld ? "old" : "new", to_string(rule));
    return finding;
  }

  // For worlds so unlike that no one script gets there in both.
  std::optional<Finding> by_amounts(const Rule& was, const Rule& is) {
    const std::string& fact = is.effect.fact;
    const auto old_way = prover_.shorten(kOld, was, was.amounts.front());
    const auto new_way = prover_.shorten(kNew, is, is.amounts.front());
    if (!old_way || !new_way) return std::nullopt;
    const Contrast step({prover_.last(kOld, *old_way), prover_.last(kNew, *new_way)});
    if (declarations_.declares(step, fact)) return std::nullopt;
    // The scenario must fail on the new version, and neither version may do as the other did.
    for (const Side side : {kOld, kNew}) {
      const auto crossed = prover_.play(side, script_of(side == kOld ? *new_way : *old_way));
      if (!crossed) continue;
      const Moment moment = prover_.last(side, *crossed);
      const Moment& theirs = step.moments[other(side)];
      if (about_equal(moment.delta(fact), theirs.delta(fact)) ||
          (side == kNew && same(value_in(moment.after, fact), value_in(theirs.after, fact)))) {
        return std::nullopt;
      }
    }
    Finding finding = finding_of(*old_way, step, fact);
    finding.detail =
        fmt::format("Found by comparing rules.\nOld: {}\nNew: {}\n", to_string(was), to_string(is));
    return finding;
  }

 private:
  struct Pair {
    Episode old_way;
    Contrast step;
  };

  static bool differ(const Contrast& step, const std::string& fact) {
    return !about_equal(step.moments[kOld].delta(fact), step.moments[kNew].delta(fact));
  }

  // Nothing unless the rule holds on its side, and both come to the last step with the same things.
  std::optional<Pair> pair(Side side, const Rule& rule, const Script& script) {
    const auto old_way = prover_.play(kOld, script);
    if (!old_way) return std::nullopt;
    const auto new_way = prover_.play(kNew, script);
    if (!new_way) return std::nullopt;
    Contrast step({prover_.last(kOld, *old_way), prover_.last(kNew, *new_way)});
    const Moment& own = step.moments[side];
    const Moment& theirs = step.moments[other(side)];
    if (!about_equal(own.delta(rule.effect.fact), rule.effect.amount()) ||
        !rule.applies(theirs.before) || value_in(theirs.after, "done") ||
        value_in(theirs.after, "truncated")) {
      return std::nullopt;
    }
    for (const auto& [fact, value] : own.before) {
      const bool spent = own.delta(fact) < 0 && !prover_.knowledge().restless(side).contains(fact);
      if (spent && theirs.delta(fact) == 0 && Value::of(value) != value_in(theirs.before, fact)) {
        return std::nullopt;
      }
    }
    // A furnace that had more fuel in it may be done where the other is not.
    const std::string owner = rule.effect.fact.substr(0, rule.effect.fact.rfind('.') + 1);
    for (const std::string& gap : step.gaps) {
      if (!owner.empty() && gap.starts_with(owner) && theirs.delta(rule.effect.fact) == 0 &&
          value_in(own.before, gap) != value_in(theirs.before, gap)) {
        return std::nullopt;
      }
    }
    for (const Rule& rival : prover_.knowledge().lore(other(side)).rules_of(rule.action)) {
      for (const Condition& need : rival.needs) {
        const bool lacks = need.holds(own.before) && !need.holds(theirs.before);
        if (lacks && rival.effect.like(rule.effect)) return std::nullopt;
      }
    }
    return Pair{*old_way, std::move(step)};
  }

  const Declarations& declarations_;
  Prover& prover_;
  std::size_t shrunk_ = 0;
};

}  // namespace

std::vector<Finding> changed_rules(const std::vector<Finding>& known,
                                   const Declarations& declarations, Prover& prover) {
  const Knowledge& knowledge = prover.knowledge();
  std::set<std::string> reported;
  for (const Finding& finding : known) {
    if (!finding.notes.empty() || finding.in_both) continue;
    reported.insert(finding.all_actions.begin(), finding.all_actions.end());
    if (!finding.script.actions.empty() && finding.kind != "softlock") {
      reported.insert(finding.script.actions.back());
    }
  }
  std::vector<std::pair<Side, const Rule*>> steady;
  for (const Side side : {kOld, kNew}) {
    const Lore& theirs = knowledge.lore(other(side));
    for (const Rule& rule : knowledge.lore(side).rules) {
      const auto tries = theirs.actions.find(rule.action);
      if (is_steady(rule, knowledge.restless(side)) && is_main(rule, knowledge.lore(side)) &&
          tries != theirs.actions.end() && tries->second >= kFewestTries &&
          theirs.facts.contains(rule.effect.fact)) {
        steady.emplace_back(side, &rule);
      }
    }
  }
  std::ranges::stable_sort(steady, std::greater(),
                           [](const auto& one) { return one.second->hits; });

  std::vector<Finding> found;
  RuleComparison comparison(declarations, prover);
  for (const auto& [side, rule] : steady) {
    if (found.size() == kMaxChanges || prover.out_of_time()) break;
    const Lore& theirs = knowledge.lore(other(side));
    if (reported.contains(rule->action) || foresees(theirs, *rule, {})) continue;
    if (ever_gives(theirs, *rule)) {
      const auto way = prover.play(side, rule->witness());
      if (!way || foresees(theirs, *rule, named_facts(*way, way->length() - 1))) continue;
    }
    std::optional<Finding> finding = comparison.by_experiment(side, *rule);
    for (const Rule& was : knowledge.lore(kOld).rules_of(rule->action)) {
      if (finding || side == kOld || ever_gives(knowledge.lore(kOld), *rule)) break;
      if (is_steady(was, knowledge.restless(kOld)) && same_deed(was, *rule) &&
          was.amounts.size() + rule->amounts.size() == 2 &&
          !ever_gives(knowledge.lore(kNew), was)) {
        finding = comparison.by_amounts(was, *rule);
      }
    }
    spdlog::debug("only the {} version has {}: {}", side == kOld ? "old" : "new", to_string(*rule),
                  finding ? "a change" : "declared, or not borne out");
    if (!finding || !replays(*finding, prover)) continue;
    reported.insert(rule->action);
    found.push_back(*std::move(finding));
  }
  return found;
}

}  // namespace playprobe
