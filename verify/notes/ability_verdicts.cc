// Verdicts on claims that something can now, or can no longer, be done.
#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/words/words.h"
#include "playprobe/verify/notes/declaring.h"
#include "playprobe/verify/notes/verdicts.h"

namespace playprobe {
namespace {

class AbilityJudge {
  using enum Verdict::Kind;

 public:
  AbilityJudge(const Relevance& about, const std::vector<Finding>& findings, Prover& prover)
      : about_(about), findings_(findings), prover_(prover) {}

  std::optional<Verdict> run() {
    const bool can = claim_.kind == Claim::Kind::kCanNow;
    const bool of_need = claim_.measure == Claim::Measure::kCost;
    if (!claim_.object.empty() && !words_.knows_all(claim_.object)) return std::nullopt;
    const bool anyone = std::ranges::all_of(words_of(claim_.subject), is_filler);
    if ((can && of_need) || (about_.subject().empty() && !anyone)) return std::nullopt;
    // One refusal may have another cause, such as a new price.
    if (!can && !of_need) {
      if (const Rule* rule = way_that_remains()) return still_works(*rule);
    }
    for (const Finding& finding : findings_) {
      const auto step = contrast_of(finding, knowledge_);
      if (!step || step->moments[kOld].before != step->moments[kNew].before) continue;
      const Side able = can || of_need ? kNew : kOld;
      const auto gain = gain_of(*step, able);
      const Moment& moment = step->moments[able];
      if (!gain || !by_subject(moment)) continue;
      Keys context = moment.named;
      const bool fits = of_need ? !about_.object().empty() && !overlap(about_.object(), moment.held)
                                : all_in(about_.object().empty() ? about_.verb() : about_.object(),
                                         context += moment.around);
      if (!fits || (!about_.verb().empty() && !overlap(about_.verb(), context))) continue;
      return Verdict{kConfirmed,
                     fmt::format("`{}` changes {} only in the {} version", moment.action, *gain,
                                 able == kNew ? "new" : "old"),
                     {proof_of(finding.episodes[kNew], {*gain})}};
    }
    if (can && about_.subject().empty()) return std::nullopt;
    if (can) {
      if (auto verdict = by_new_action()) return verdict;
    }
    return can || of_need ? still_refused(can) : std::nullopt;
  }

 private:
  // Whether the step could be owed to the subject alone, and not to another of its sort.
  bool by_subject(const Moment& moment) const {
    const Keys& subject = about_.subject();
    if (subject.empty() || all_in(subject, moment.named)) return true;
    return all_in(subject, moment.held) &&
           std::ranges::none_of(moment.held, [&](const std::string& key) {
             return !subject.contains(key) && words_.is_name(key) && is_rival(key);
           });
  }

  bool is_rival(const std::string& key) const {
    return std::ranges::any_of(about_.subject(), [&](const std::string& own) {
      return words_.sort_of(own) == words_.sort_of(key) && words_.sort_of(key) != key;
    });
  }

  // Something other than a clock or a hazard rose, or took another text.
  std::optional<std::string> gain_of(const Contrast& step, Side side) const {
    for (const std::string& fact : step.gaps) {
      const bool meant = !knowledge_.restless(side).contains(fact) ||
                         overlap(words_.shown_by(fact), words_.read(step.moments[side].action));
      if (!is_signal(fact) && meant && step.moments[side].moves(fact) &&
          step.moments[side].delta(fact) >= 0 && !step.moments[other(side)].moves(fact) &&
          about_.covers(step, fact)) {
        return fact;
      }
    }
    return std::nullopt;
  }

  const Rule* way_that_remains() const {
    const auto rules = rules_about(knowledge_, kNew, about_.names());
    const auto found =
        std::ranges::find_if(rules, [](const Rule* rule) { return rule->effect.amount() > 0; });
    return found == rules.end() ? nullptr : *found;
  }

  // Only where the note says no more than the action's name: "Fences can no longer be crafted".
  std::optional<Verdict> still_works(const Rule& rule) {
    if (!words_.knows_all(claim_.text) || words_.read(claim_.text) != words_.read(rule.action)) {
      return std::nullopt;
    }
    const auto episode = prover_.shorten(kNew, rule, rule.amounts.front());
    if (!episode) return std::nullopt;
    Proof proof = proof_of(*episode, {});
    proof.facts[rule.effect.fact] =
        value_in(prover_.last(kNew, *episode).before, rule.effect.fact).number();
    return Verdict{kContradicted, fmt::format("`{}` still works", rule.action), {std::move(proof)}};
  }

  std::optional<Verdict> by_new_action() {
    for (const Rule* rule : rules_about(knowledge_, kNew, about_.names())) {
      if (knowledge_.mined(kOld).actions.contains(rule->action)) continue;
      if (const auto episode = prover_.shorten(kNew, *rule, rule->amounts.front())) {
        return Verdict{kConfirmed,
                       fmt::format("`{}` is new, and works", rule->action),
                       {proof_of(*episode, {rule->effect.fact})}};
      }
    }
    return std::nullopt;
  }

  // Not a deed that went wrong in some other way.
  static bool is_refusal(const Moment& moment) {
    const auto moves = [&](const auto& fact) {
      return !is_signal(fact.first) && moment.moves(fact.first);
    };
    return std::ranges::none_of(moment.before, moves) && std::ranges::none_of(moment.after, moves);
  }

  // An action may do nothing just because the way is long.
  bool works_in_the_end(const Rule& rule, const Episode& refused) {
    constexpr std::size_t kMoreTries = 4;
    Script script = script_of(refused);
    script.actions.insert(script.actions.end(), kMoreTries, rule.action);
    const auto longer = prover_.play(kNew, script);
    const auto amount = [&](const Episode& episode) {
      return value_in(named_facts(episode, episode.length()), rule.effect.fact);
    };
    return !longer || amount(*longer) != amount(refused);
  }

  // The new version refused where all else was there, and the note says that it should not have.
  std::optional<Verdict> still_refused(bool can) {
    const Keys& result = can ? about_.object() : about_.subject();
    const auto makes = [&](const Rule& rule) {
      return rule.effect.amount() > 0 && all_in(result, knowledge_.keys_of(rule, false));
    };
    const auto rules = rules_about(knowledge_, kNew, result);
    const auto needs = [&](const Condition& need, const auto& wanted) {
      return need.test == Test::kAtLeast && std::ranges::any_of(words_.shown_by(need.fact), wanted);
    };
    const auto is_subject = [&](const std::string& key) { return about_.subject().contains(key); };
    const auto is_obstacle = [&](const std::string& key) {
      return can ? !is_subject(key) && is_rival(key) : about_.object().contains(key);
    };
    for (const Rule* rule : rules) {
      if (!makes(*rule) || rule->chance() < kReliableChance) continue;
      // If some way to it works without the obstacle, the refusal had another cause.
      const bool other_way = std::ranges::any_of(rules, [&](const Rule* way) {
        return way->action == rule->action && way->effect.like(rule->effect) &&
               way->chance() >= kPossibleChance &&
               std::ranges::none_of(way->needs,
                                    [&](const Condition& c) { return needs(c, is_obstacle); });
      });
      for (const Condition& need : rule->needs) {
        if (other_way || !needs(need, is_obstacle)) continue;
        for (const Script& refusal : need.refusals) {
          const auto episode = prover_.shorten(kNew, refusal, [&](const Episode& played) {
            if (played.length() == 0 || played.steps.back().action != rule->action) return false;
            const Moment moment = prover_.last(kNew, played);
            const auto met = [&](const Condition& c) {
              return c.holds(moment.before) == (&c != &need);
            };
            return is_refusal(moment) && std::ranges::all_of(rule->needs, met) &&
                   (!can || all_in(about_.subject(), moment.held));
          });
          if (!episode || works_in_the_end(*rule, *episode)) continue;
          Proof proof = proof_of(*episode, {rule->effect.fact});
          Literal& expected = proof.facts[rule->effect.fact];
          expected = Value::of(expected).number() + rule->effect.amount();
          return Verdict{kContradicted,
                         fmt::format("`{}` still needs {}", rule->action, to_string(need)),
                         {std::move(proof)}};
        }
      }
    }
    return std::nullopt;
  }

  const Relevance& about_;
  const std::vector<Finding>& findings_;
  Prover& prover_;
  const Claim& claim_ = about_.claim();
  const Knowledge& knowledge_ = prover_.knowledge();
  const Glossary& words_ = knowledge_.words();
};

}  // namespace

std::optional<Verdict> verdict_on_ability(const Relevance& claim,
                                          const std::vector<Finding>& findings, Prover& prover) {
  return AbilityJudge(claim, findings, prover).run();
}

}  // namespace playprobe
