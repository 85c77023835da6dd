// Verdicts on claims about a number that no edit is known for: from a step that both versions
// played, else from each one's rules, else from their logs.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/words/words.h"
#include "playprobe/verify/notes/claimed_number.h"
#include "playprobe/verify/notes/declaring.h"
#include "playprobe/verify/notes/verdicts.h"
#include "playprobe/verify/triage/update.h"

namespace playprobe {
namespace {

constexpr double kRarestChance = 0.05;  // Rarer effects are mostly coincidence.
constexpr double kFitsWithin = 2;       // Standard errors: a 95% interval.

using Measure = Claim::Measure;

// How much a step added to a fact in each version.
struct SeenAmount {
  std::string fact;
  std::optional<double> was;  // Without its sign.
  Episode episode;            // Of the new version.
  bool whole = false;         // No limit cut either amount short, and no other amount is usual.
  bool certain = false;       // It is the amount that the note means, whatever its size.
};

class NumberJudge {
  using enum Verdict::Kind;

 public:
  NumberJudge(const Relevance& about, Prover& prover) : about_(about), prover_(prover) {}

  std::optional<Verdict> run(const std::vector<Finding>& findings) {
    if (about_.subject().empty() || claim_.measure == Measure::kTime) return std::nullopt;
    if (claim_.is_high) return by_range();
    if (claim_.measure == Measure::kChance) return by_chances();
    std::vector<SeenAmount> readings = from_findings(findings);
    if (is_an_amount() && !claim_.at_start) {
      for (SeenAmount& reading : from_rules()) readings.push_back(std::move(reading));
    }
    // "Swords cost 2" is settled only if every sword that play measured agrees.
    Both<std::optional<Verdict>> found;
    for (const SeenAmount& reading : readings) {
      auto verdict = judge(reading);
      if (verdict && !found[verdict->kind == kConfirmed])
        found[verdict->kind == kConfirmed] = verdict;
    }
    const auto& [against, in_favour] = found;
    if (against && in_favour) {
      return Verdict{kExercised, in_favour->reason + ", but " + against->reason, in_favour->proofs};
    }
    return in_favour ? in_favour : against ? against : by_log();
  }

 private:
  // The others are levels or counts of steps, which no single step adds.
  bool is_an_amount() const {
    const Measure measure = claim_.measure;
    return measure == Measure::kCost || measure == Measure::kGain || measure == Measure::kPay ||
           (measure == Measure::kNone && !about_.object().empty());
  }

  std::optional<Verdict> judge(const SeenAmount& reading) const {
    const Moment moment = prover_.last(kNew, reading.episode);
    const double delta = moment.delta(reading.fact);
    const bool level = claim_.measure == Measure::kLimit;
    const double is = std::abs(level ? value_in(moment.after, reading.fact).number() : delta);
    const auto& was = reading.was;
    const bool changed = was && !about_equal(*was, is);
    std::string reason = fmt::format(
        "{} {} {:+.7g}",
        moment.action.empty() ? "at the start," : '`' + moment.action + "`:", reading.fact, delta);
    if (level) reason = fmt::format("{} gets to {:.7g}", reading.fact, is);
    if (was)
      reason += changed ? fmt::format(", was {:+.7g}", std::copysign(*was, delta)) : ", as before";
    Proof proof = proof_of(reading.episode, {reading.fact});

    const Fit fit = fit_of(claim_, was, is);
    const bool from_was = was && claim_.was && about_equal(*claim_.was, *was) && changed;
    const bool sure = reading.certain && reading.whole;
    // Two numbers that both agree are no accident, even where the fact was a guess.
    const bool pinned = from_was || ((claim_.by || claim_.times) && reading.whole);
    // A unit that the game lacks may be another word for the fact, or another thing.
    const bool counted = claim_.measure != Measure::kDamage && claim_.measure != Measure::kHealth &&
                         claim_.measure != Measure::kPay;
    if (counted && !claim_.object.empty() && !about_.names_unit_of(reading.fact) &&
        reading.fact != "reward")
      return std::nullopt;
    // With no unit and another old value, it may well mean another amount.
    if (claim_.object.empty() && claim_.was && was && !about_equal(*claim_.was, *was) && !changed)
      return std::nullopt;
    if (fit == Fit::kRight && (pinned || (sure && (changed || claim_.of_new_thing)))) {
      return Verdict{kConfirmed, reason, {std::move(proof)}};
    }
    if (fit < Fit::kWrongStart || level || !(sure || (reading.whole && from_was)))
      return std::nullopt;
    // Only a wrong new amount gives a scenario something to expect.
    const std::optional<double> wanted = claimed_value(claim_, was);
    if (!wanted || fit == Fit::kWrongStart) return Verdict{kContradicted, reason};
    // A price that is more than there was would have been refused.
    const double start = value_in(moment.before, reading.fact).number();
    const bool refused = claim_.measure == Measure::kCost && start >= 0 && start < *wanted;
    proof.facts[reading.fact] = refused ? start : start + std::copysign(*wanted, delta);
    return Verdict{kContradicted, reason, {std::move(proof)}};
  }

  std::vector<SeenAmount> from_findings(const std::vector<Finding>& findings) const {
    std::vector<SeenAmount> readings;
    for (const Finding& finding : findings) {
      const auto step = contrast_of(finding, knowledge_);
      if (!step || !all_in(about_.subject(), step->context) || finding.by_chance) continue;
      const auto& [was, is] = step->moments;
      const bool start = is.action.empty();
      if (!start && (claim_.at_start || !about_.may_be_done_by(is.action))) continue;
      for (const std::string& fact : step->gaps) {
        if (value_in(was.after, fact).is_text() || value_in(is.after, fact).is_text()) continue;
        const bool level = claim_.measure == Measure::kLimit;
        if (level && start) continue;  // Where it starts says nothing of where it stops.
        if (!start && !level && was.delta(fact) * is.delta(fact) <= 0) continue;
        if (!about_.measures(fact, is.delta(fact)) && !about_.measures(fact, was.delta(fact)))
          continue;
        if (claim_.measure == Measure::kCost && !is_made(is)) continue;
        if (is_taken(fact)) {
          if (about_.says(-was.delta(fact), -is.delta(fact))) add_dealt(*step, finding, readings);
          continue;
        }
        if (is_anothers(fact) || is_bystander(finding, is)) continue;
        if (level && !(knowledge_.capped(kOld, was, fact) && knowledge_.capped(kNew, is, fact)))
          continue;
        // Who deals a blow may show only in the code that runs, but other subjects are named.
        if (claim_.measure != Measure::kDamage && !all_in(about_.subject(), step->named) &&
            !is_made(is))
          continue;
        // Two blows in one step add up, so an amount of damage is never certain.
        const bool certain = (start || is_an_amount()) && all_in(about_.subject(), step->named) &&
                             (about_.names_unit_of(fact) || step->gaps.size() == 1);
        const bool whole =
            start || claim_.measure == Measure::kCost ||
            !(knowledge_.capped(kOld, was, fact) || knowledge_.capped(kNew, is, fact));
        readings.push_back({fact,
                            std::abs(level ? value_in(was.after, fact).number() : was.delta(fact)),
                            finding.episodes[kNew], whole, certain});
      }
    }
    return readings;
  }

  // An edit that can be read and does not name the subject may be another's blow, which only fell
  // while the subject was near.
  bool is_bystander(const Finding& finding, const Moment& moment) const {
    return claim_.measure == Measure::kDamage && !finding.measurements.empty() &&
           without(finding.edits, claim_.edits) == finding.edits &&
           !has_words(moment.action + ' ' + moment.text, claim_.subject);
  }

  // What wolves lose is not what they deal.
  bool is_taken(const std::string& fact) const {
    return claim_.measure == Measure::kDamage && has_words(fact, claim_.subject);
  }

  // For a step in which the note's numbers are those of a blow that its subject takes: the blow
  // that it gives back, if just one other health falls.
  void add_dealt(const Contrast& step, const Finding& finding,
                 std::vector<SeenAmount>& readings) const {
    const auto& [was, is] = step.moments;
    std::vector<SeenAmount> dealt;
    for (const auto& [fact, value] : is.after) {
      if (is_taken(fact) || step.gaps.contains(fact) || !about_.measures(fact, is.delta(fact))) {
        continue;
      }
      dealt.push_back({fact, -was.delta(fact), finding.episodes[kNew],
                       Value::of(value).number() > 0, claim_.was.has_value()});
    }
    if (dealt.size() == 1) readings.push_back(std::move(dealt.front()));
  }

  // The player's health says nothing of a wolf's, nor of what a sword deals.
  bool is_anothers(const std::string& fact) const {
    if (claim_.measure == Measure::kHealth) return !all_in(about_.subject(), words_.shown_by(fact));
    const auto gets_it = [&](const Rule& rule) {
      return rule.effect.amount() > 0 && is_purpose(rule, knowledge_.restless(kNew)) &&
             !knowledge_.mined(kNew).tasks.contains(rule.effect.fact) &&
             all_in(about_.subject(), words_.shown_by(rule.action)) &&
             all_in(about_.subject(), words_.shown_by(rule.effect.fact));
    };
    // A fact like `wolf.health` names whose it is.
    return claim_.measure == Measure::kDamage && words_.read(fact).size() < 2 &&
           std::ranges::any_of(knowledge_.mined(kNew).rules, gets_it);
  }

  // A thing's cost is what making it takes, not what is spent along with it.
  bool is_made(const Moment& moment) const {
    Keys keys = words_.shown_by(moment.action);
    for (const auto& [fact, value] : moment.after) {
      if (moment.moves(fact) && moment.delta(fact) >= 0) keys += knowledge_.keys_of(fact, value);
    }
    return all_in(about_.subject(), keys);
  }

  std::vector<const Rule*> rules_measured() const {
    const auto measured = [&](const Change& change) {
      return !change.fact.empty() && about_.measures(change.fact, change.amount());
    };
    const bool cost = claim_.measure == Measure::kCost;
    std::vector<const Rule*> rules;
    for (const Rule& rule : knowledge_.mined(kNew).rules) {
      if (!measured(rule.effect) && !(cost && std::ranges::any_of(rule.with, measured))) continue;
      Rule bare = rule;
      if (cost) bare.effect = {};
      if (all_in(about_.subject(), knowledge_.keys_of(bare, !cost))) rules.push_back(&rule);
    }
    const auto drop_unless_all = [&](const auto& unfit) {
      if (!std::ranges::all_of(rules, unfit)) std::erase_if(rules, unfit);
    };
    // Putting a stone down adds to the stones nearby, but is not how stone is gained.
    if (claim_.measure == Measure::kGain && !about_.object().empty()) {
      drop_unless_all([&](const Rule* rule) {
        return std::ranges::any_of(rule->with, [&](const Change& change) {
          return change.amount() < 0 && about_.names_unit_of(change.fact);
        });
      });
    }
    // An action that names the subject, or the note's verb, is the one meant, even if the amount
    // has no steady rule of its own there.
    for (const Keys* wanted : {&about_.subject(), &about_.verb()}) {
      drop_unless_all(
          [&](const Rule* rule) { return !all_in(*wanted, words_.shown_by(rule->action)); });
    }
    const double steady = claim_.measure == Measure::kChance ? kRarestChance : kReliableChance;
    std::erase_if(rules, [&](const Rule* rule) {
      return !measured(rule->effect) || rule->chance() < steady;
    });
    return rules;
  }

  const Rule* old_rule(const Rule& rule) const {
    const Rule* best = nullptr;
    for (const Rule& old : knowledge_.mined(kOld).rules_of(rule.action)) {
      if (!old.effect.like(rule.effect)) continue;
      if (!all_in(about_.subject(), knowledge_.keys_of(old, true))) continue;
      if (best == nullptr || old.hits > best->hits) best = &old;
    }
    return best;
  }

  // A gain that a limit often cuts short is known by its largest amount.
  const Amount& usual(Side side, const Rule& rule) const {
    const Amount& largest = *std::ranges::max_element(
        rule.amounts, {}, [](const Amount& amount) { return std::abs(amount.size); });
    return knowledge_.restless(side).contains(rule.effect.fact) || largest.count * 5 >= rule.hits
               ? largest
               : rule.amounts.front();
  }

  // Whether the usual amount is the only one, but for those that a limit cut short.
  bool is_whole(Side side, const Rule& rule) const {
    const Amount& main = usual(side, rule);
    if (claim_.measure == Measure::kCost && rule.amounts.size() == 1) return true;
    // With one amount from different levels, no limit is at work.
    if (rule.amounts.size() == 1 &&
        knowledge_.mined(side).facts.at(rule.effect.fact).highest >= 2 * main.size)
      return true;
    return std::ranges::all_of(rule.amounts, [&](const Amount& amount) {
      const auto episode = prover_.play(side, amount.witness);
      return episode && knowledge_.capped(side, prover_.last(side, *episode), rule.effect.fact) ==
                            (&amount != &main);
    });
  }

  std::vector<SeenAmount> from_rules() {
    constexpr std::size_t kMaxRules = 6;
    const std::vector<const Rule*> rules = rules_measured();
    std::vector<SeenAmount> readings;
    if (rules.size() > kMaxRules) return readings;
    const bool one_fact = std::ranges::all_of(
        rules, [&](const Rule* rule) { return rule->effect.fact == rules.front()->effect.fact; });
    for (const Rule* rule : rules) {
      auto episode = prover_.shorten(kNew, *rule, usual(kNew, *rule));
      if (!episode) continue;
      SeenAmount& reading =
          readings.emplace_back(SeenAmount{rule->effect.fact, {}, *std::move(episode)});
      reading.whole = is_whole(kNew, *rule);
      // With a unit that the game lacks, the fact is a guess.
      reading.certain = about_.names_unit_of(reading.fact) || (one_fact && claim_.object.empty());
      if (const Rule* old = old_rule(*rule)) {
        reading.was = std::abs(usual(kOld, *old).size);
        reading.whole = reading.whole && is_whole(kOld, *old);
      } else if (const auto before = prover_.play(kOld, script_of(reading.episode))) {
        // The old version is searched less, and may have no rule for what it does all the same.
        const Moment moment = prover_.last(kOld, *before);
        const double amount = moment.delta(reading.fact);
        const bool cut_short = amount > 0 && knowledge_.capped(kNew, moment, reading.fact);
        if (amount * rule->effect.amount() > 0 && !cut_short) reading.was = std::abs(amount);
      }
    }
    return readings;
  }

  std::optional<Verdict> by_range() {
    const std::vector<const Rule*> rules = rules_measured();
    const bool is_damage = claim_.measure == Measure::kDamage;
    if (!(is_an_amount() || is_damage) || claim_.at_start || rules.size() != 1) return std::nullopt;
    const Rule& rule = *rules.front();
    if (is_damage ? is_taken(rule.effect.fact) : !about_.names_unit_of(rule.effect.fact)) {
      return std::nullopt;
    }
    const auto episode = prover_.shorten(kNew, rule, rule.amounts.front());
    if (!episode) return std::nullopt;
    return verdict_on_range(claim_, script_of(*episode), rule.effect.fact, prover_);
  }

  // Each version's rate must fit its own claimed chance, and be far from the other's.
  std::optional<Verdict> by_chances() {
    if (!claim_.was || !claim_.is) return std::nullopt;
    const auto deviations = [](const Rule& rule, double chance) {
      return std::abs(rule.chance() - chance) /
             std::sqrt((chance * (1 - chance) + 1e-3) / rule.tries);
    };
    for (const Rule* rule : rules_measured()) {
      const Rule* old = old_rule(*rule);
      if (old == nullptr || !about_.names_unit_of(rule->effect.fact)) continue;
      constexpr std::uint32_t kEnough = 100;
      if (std::min(rule->tries, old->tries) < kEnough) continue;
      if (std::max(deviations(*rule, *claim_.is), deviations(*old, *claim_.was)) > kFitsWithin)
        continue;
      if (std::min(deviations(*rule, *claim_.was), deviations(*old, *claim_.is)) <
          kStandardErrorsApart)
        continue;
      const auto episode = prover_.shorten(kNew, *rule, rule->amounts.front());
      if (!episode) continue;
      return Verdict{kConfirmed,
                     fmt::format("`{}` gave it {} times in {}, was {} in {}", rule->action,
                                 rule->hits, rule->tries, old->hits, old->tries),
                     {proof_of(*episode, {rule->effect.fact})}};
    }
    return std::nullopt;
  }

  // A line about the subject that each version prints with one number only, which is the note's.
  std::optional<Verdict> by_log() {
    if (!claim_.was || !claim_.is || claim_.measure != Measure::kDamage) return std::nullopt;
    Both<std::map<std::string, std::vector<std::string>>> forms;
    for (const Side side : {kOld, kNew}) {
      for (const auto& [line, witness] : knowledge_.mined(side).lines) {
        if (all_in(about_.subject(), words_.shown_by(line)))
          forms[side][wording_of(line).form].push_back(line);
      }
    }
    for (const auto& [form, lines] : forms[kNew]) {
      const std::vector<std::string>& old_lines = forms[kOld][form];
      if (lines.size() != 1 || old_lines.size() != 1) continue;
      const std::string& line = lines.front();
      const auto is = wording_of(line).numbers;
      if (is.size() != 1 || !about_.says(wording_of(old_lines.front()).numbers.at(0), is.front()))
        continue;
      const auto episode =
          prover_.shorten(kNew, knowledge_.mined(kNew).lines.at(line), [&](const Episode& played) {
            return played.steps.back().text.find(line) != std::string::npos;
          });
      // If the action names the subject, the blow is one that it takes.
      if (!episode || all_in(about_.subject(), words_.shown_by(episode->steps.back().action)))
        continue;
      Proof proof = proof_of(*episode, {});
      proof.text = episode->steps.back().text;
      return Verdict{kConfirmed,
                     fmt::format("it prints '{}', was '{}'", line, old_lines.front()),
                     {std::move(proof)}};
    }
    return std::nullopt;
  }

  const Relevance& about_;
  Prover& prover_;
  const Claim& claim_ = about_.claim();
  const Knowledge& knowledge_ = prover_.knowledge();
  const Glossary& words_ = knowledge_.words();
};

}  // namespace

std::optional<Verdict> verdict_on_number(const Relevance& claim,
                                         const std::vector<Finding>& findings, Prover& prover) {
  return NumberJudge(claim, prover).run(findings);
}

}  // namespace playprobe
