#include "playprobe/verify/rule_changes.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/kg/triples.h"

namespace playprobe {
namespace {

constexpr std::uint32_t kFewestHits = 3;
constexpr std::size_t kMaxChanges = 12;

bool is_steady(const Rule& rule, const std::set<std::string>& restless) {
  return is_purpose(rule, restless) && rule.chance() >= 0.9 && rule.hits >= kFewestHits &&
         rule.amounts.size() == 1 && !rule.effect.is_text();
}

bool ever_gives(const Lore& lore, const Rule& rule) {
  return std::ranges::any_of(lore.rules_of(rule.action), [&](const Rule& own) {
    return own.effect.like(rule.effect) && own.gives(rule.effect.amount());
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

std::optional<Finding> confirm(const Rule& was, const Rule& is, const Declarations& declarations,
                               Prover& prover) {
  const std::string& fact = is.effect.fact;
  const auto old_way = prover.shorten(kOld, was, was.amounts.front());
  const auto new_way = prover.shorten(kNew, is, is.amounts.front());
  if (!old_way || !new_way) return std::nullopt;
  const Contrast step({prover.last(kOld, *old_way), prover.last(kNew, *new_way)});
  if (!declarations.covering(step, fact).empty()) return std::nullopt;

  // The scenario must fail on the new version, and neither version may do as the other did.
  const Proof proof = proof_of(*old_way, {fact});
  for (const Side side : {kOld, kNew}) {
    const auto crossed = prover.play(side, script_of(side == kOld ? *new_way : *old_way));
    if (!crossed) continue;
    const Moment moment = prover.last(side, *crossed);
    if (about_equal(moment.delta(fact), step.moments[other(side)].delta(fact))) return std::nullopt;
    if (side == kNew && same(value_in(moment.after, fact), Value::of(proof.facts.at(fact)))) {
      return std::nullopt;
    }
  }
  Finding finding;
  finding.id = short_id(mix(hash_text(is.action), hash_text(family_of(fact))));
  finding.kind = "change";
  finding.summary = fmt::format("`{}`: {} changes by {:+.7g}, was {:+.7g}", is.action, fact,
                                is.effect.amount(), was.effect.amount());
  finding.detail =
      fmt::format("Found by comparing rules.\nOld: {}\nNew: {}\n", to_string(was), to_string(is));
  finding.after_other_change = true;
  finding.script = proof.script;
  finding.all_actions = {is.action};
  finding.other_invariants = proof.other_invariants;
  const double start = value_in(step.moments[kOld].before, fact).number();
  finding.facts = {{fact, proof.facts.at(fact), start + is.effect.amount()}};
  return finding;
}

}  // namespace

std::vector<Finding> changed_rules(const std::vector<Finding>& known,
                                   const Declarations& declarations, Prover& prover) {
  const Knowledge& knowledge = prover.knowledge();
  std::set<std::string> reported;
  for (const Finding& finding : known) {
    if (finding.notes.empty() && finding.kind == "change") {
      reported.insert(finding.all_actions.begin(), finding.all_actions.end());
    }
  }
  std::vector<Finding> found;
  for (const Rule& is : knowledge.lore(kNew).rules) {
    if (!is_steady(is, knowledge.restless(kNew)) || ever_gives(knowledge.lore(kOld), is)) continue;
    for (const Rule& was : knowledge.lore(kOld).rules_of(is.action)) {
      if (reported.contains(is.action) || found.size() == kMaxChanges) break;
      if (!is_steady(was, knowledge.restless(kOld)) || !same_deed(was, is)) continue;
      if (ever_gives(knowledge.lore(kNew), was)) continue;
      if (auto finding = confirm(was, is, declarations, prover)) {
        reported.insert(is.action);
        found.push_back(*std::move(finding));
      }
    }
  }
  return found;
}

}  // namespace playprobe
