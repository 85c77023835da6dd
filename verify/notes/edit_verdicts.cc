// Verdicts on claims that have met their edits, from what those edits were measured to do.
#include <algorithm>
#include <cmath>

#include "playprobe/kg/words/words.h"
#include "playprobe/verify/notes/claimed_number.h"
#include "playprobe/verify/notes/declaring.h"
#include "playprobe/verify/notes/verdicts.h"
#include "playprobe/verify/triage/update.h"

namespace playprobe {
namespace {

class EditJudge {
  using enum Verdict::Kind;
  using Quantity = Measurement::Kind;

 public:
  EditJudge(const Relevance& about, const std::vector<Finding>& findings, Prover& prover)
      : about_(about), prover_(prover) {
    for (const Finding& finding : findings) {
      if (finding.kind == "change" && without(finding.edits, claim_.edits) != finding.edits) {
        own_.push_back(&finding);
      }
    }
  }

  std::optional<Verdict> run() {
    std::optional<Verdict> verdict = claim_.kind != Claim::Kind::kNumber ? by_name()
                                     : claim_.is_high                    ? by_range()
                                                                         : by_number();
    if (verdict || own_.empty()) return verdict;
    return Verdict{kExercised, doubt(), {shown(*own_.front())}};
  }

 private:
  static Proof shown(const Finding& finding) {
    std::vector<std::string> facts;
    facts.reserve(finding.facts.size());
    for (const Difference& difference : finding.facts) facts.push_back(difference.fact);
    Proof proof = proof_of(finding.episodes[kNew], facts);
    for (const auto& [action, listed] : finding.actions) proof.actions[action] = !listed;
    if (finding.text) proof.text = finding.episodes[kNew].steps.back().text;
    return proof;
  }

  std::string doubt() const {
    if (claim_.kind != Claim::Kind::kNumber) {
      return "its edit changes play, but neither its code nor its effect names \"" +
             claim_.subject + '"';
    }
    for (const Finding* finding : own_) {
      for (const Measurement& measured : finding->measurements) {
        if (is_meant(*finding, measured)) return "play showed only that " + measured.summary;
      }
    }
    return "play could not measure this quantity. The nearest edit gives " + own_.front()->summary;
  }

  // "Reworked the furnace" says no more than that.
  std::optional<Verdict> by_name() const {
    for (const Finding* finding : own_) {
      const StepEffect& effect = finding->effect;
      std::string names = effect.action;
      for (const auto& change : effect.facts) (names += ' ') += change.fact;
      for (const auto* actions :
           {&finding->all_actions, &effect.lone_actions[kOld], &effect.lone_actions[kNew]}) {
        for (const std::string& action : *actions) (names += ' ') += action;
      }
      if (claim_.named_in_edits || has_words(names, claim_.subject)) {
        return Verdict{kConfirmed, finding->summary, {shown(*finding)}, finding->edits};
      }
    }
    return std::nullopt;
  }

  std::optional<Verdict> by_range() {
    for (const Finding* finding : own_) {
      const std::optional<Contrast> step = contrast_of(*finding, prover_.knowledge());
      if (!step || finding->script.actions.empty()) continue;
      for (const std::string& fact : step->gaps) {
        const auto& [was, is] = step->moments;
        const Measurement once{
            .action = is.action, .fact = fact, .value = {was.delta(fact), is.delta(fact)}};
        if (!is_meant(*finding, once)) continue;
        std::optional<Verdict> verdict = verdict_on_range(claim_, finding->script, fact, prover_);
        if (verdict) verdict->edits = finding->edits;
        return verdict;
      }
    }
    return std::nullopt;
  }

  std::optional<Verdict> by_number() {
    struct Judged {
      const Finding* finding;
      const Measurement* measured;
      Fit fit;
    };
    std::vector<Judged> all;
    EditSet unmeasured = claim_.edits;
    for (const Finding* finding : own_) {
      for (const Measurement& measured : finding->measurements) {
        if (!is_meant(*finding, measured)) continue;
        all.push_back({finding, &measured, fit_of(claim_, sizes_of(measured), measured.known)});
        unmeasured = without(unmeasured, finding->edits);
      }
    }
    // Other amounts may be a consequence, or have more than the edit in them.
    const auto is_written = [](const Judged& each) { return each.measured->written; };
    if (std::ranges::any_of(all, is_written)) std::erase_if(all, std::not_fn(is_written));
    const auto right = std::ranges::find(all, Fit::kRight, &Judged::fit);
    const auto is_wrong = [](const Judged& each) { return each.fit >= Fit::kWrongStart; };
    if (right != all.end()) {
      const bool pinned = claim_.is && claim_.was;
      const bool disputed = std::ranges::any_of(all, is_wrong) && !pinned;
      return disputed ? std::nullopt : confirm(*right->finding, *right->measured);
    }
    if (all.empty() || !unmeasured.empty() || !std::ranges::all_of(all, is_wrong)) {
      return std::nullopt;
    }
    const auto& [finding, measured, fit] = all.front();
    // Two blows in one step add up, and a payment may have a part that the note leaves out.
    if (!measured->written && !claim_.was && claim_.measure == Claim::Measure::kDamage) {
      return std::nullopt;
    }
    return Verdict{kContradicted, measured->summary,
                   fit == Fit::kWrong ? as_claimed(*measured) : std::vector<Proof>(),
                   finding->edits};
  }

  // A cost or a penalty is told without its sign.
  Both<double> sizes_of(const Measurement& measured) const {
    const auto& [was, is] = measured.value;
    const bool signed_claim = claim_.is.value_or(0) < 0 || claim_.was.value_or(0) < 0;
    const bool turned = measured.kind == Quantity::kAmount && was <= 0 && is <= 0 && !signed_claim;
    return turned ? Both<double>{-was, -is} : measured.value;
  }

  // The actor, the kind of quantity and the unit all agree.
  bool is_meant(const Finding& finding, const Measurement& measured) const {
    const std::string& fact = measured.fact;
    if (!claim_.named_in_edits && !has_words(measured.action + ' ' + fact, claim_.subject)) {
      return false;
    }
    const bool amount = measured.kind == Quantity::kAmount;
    if (claim_.at_start && measured.kind != Quantity::kStart) return false;
    if (amount && !about_.may_be_done_by(measured.action)) return false;
    if (!claim_.condition.empty() && !has_words(circumstances(finding), claim_.condition))
      return false;
    const double sum = measured.value[kOld] + measured.value[kNew];
    const bool in_unit = claim_.object.empty() || has_words(fact, claim_.object);
    const bool pays = fact == "reward" && (claim_.object.empty() || about_.measures(fact, sum));
    switch (claim_.measure) {
      case Claim::Measure::kCost:
        return amount && sum < 0 && (pays || (in_unit && is_its_deed(finding, measured)));
      case Claim::Measure::kGain:
        return amount && sum > 0 && (pays || (in_unit && !is_signal(fact)));
      case Claim::Measure::kPay:
        return amount && (sum > 0 || claim_.is.value_or(0) < 0) && about_.measures(fact, sum);
      case Claim::Measure::kDamage:
        return amount && about_.measures(fact, sum) && !has_words(fact, claim_.subject);
      case Claim::Measure::kHealth:  // It may show only in how many blows it takes.
        return measured.written && !amount && measured.kind != Quantity::kRate;
      case Claim::Measure::kTime:
        // A fact may show the timer itself.
        return measured.kind == Quantity::kSteps ||
               (amount && measured.written && claim_.named_in_edits &&
                has_words(fact, claim_.subject));
      case Claim::Measure::kChance:
        // If the code counts the other outcome, the note must name the one that was counted.
        return measured.kind == Quantity::kRate &&
               (measured.written || has_words(fact, claim_.subject));
      case Claim::Measure::kLimit:
        return measured.kind == Quantity::kLimit ||
               (measured.kind == Quantity::kStart && measured.written && is_highest(measured));
      case Claim::Measure::kNone:
        return measured.written && measured.kind != Quantity::kRate &&
               (claim_.named_in_edits || (measured.kind == Quantity::kStart && in_unit));
    }
    return false;
  }

  bool is_highest(const Measurement& measured) const {
    const auto& facts = prover_.knowledge().mined(kNew).facts;
    const auto range = facts.find(measured.fact);
    return claim_.named_in_edits && range != facts.end() &&
           about_equal(range->second.highest, measured.value[kNew]);
  }

  // The last action, and all that held before it.
  static std::string circumstances(const Finding& finding) {
    const std::size_t last = finding.script.actions.size();
    if (last == 0) return {};
    std::string names = finding.script.actions.back();
    for (const auto& [fact, value] : named_facts(finding.episodes[kNew], last - 1)) {
      const auto* text = std::get_if<std::string>(&value);
      if (Value::of(value)) names += ' ' + fact + ' ' + (text == nullptr ? "" : *text);
    }
    return names;
  }

  // An ingredient is named in a recipe, whose price is not that of the ingredient.
  bool is_its_deed(const Finding& finding, const Measurement& measured) const {
    const Glossary& words = prover_.knowledge().words();
    if (is_signal(measured.fact)) return false;
    if (!words.knows_all(claim_.subject)) return true;
    Keys keys = words.shown_by(measured.action);
    for (const std::string& fact : finding.effect.moved) keys += words.shown_by(fact);
    for (const auto& change : finding.effect.facts) {
      if (change.fact != measured.fact) keys += words.shown_by(change.fact);
    }
    return all_in(about_.subject(), keys);
  }

  std::optional<Verdict> confirm(const Finding& finding, const Measurement& measured) {
    if (measured.script == finding.script) {
      return Verdict{kConfirmed, measured.summary, {shown(finding)}, finding.edits};
    }
    const std::optional<Episode> episode = prover_.play(kNew, measured.script);
    if (!episode) return std::nullopt;
    return Verdict{
        kConfirmed, measured.summary, {proof_of(*episode, {measured.fact})}, finding.edits};
  }

  // A scenario that fails until the note is true, where one step could show that.
  std::vector<Proof> as_claimed(const Measurement& measured) {
    const std::optional<double> wanted = claimed_value(claim_, sizes_of(measured)[kOld]);
    const bool one_step = measured.kind == Quantity::kAmount || measured.kind == Quantity::kStart;
    const auto episode = wanted && one_step ? prover_.play(kNew, measured.script) : std::nullopt;
    if (!wanted || !episode) return {};
    const Moment moment = prover_.last(kNew, *episode);
    const double start = value_in(moment.before, measured.fact).number();
    const double change = sizes_of(measured) == measured.value ? *wanted : -*wanted;
    const bool price = claim_.measure == Claim::Measure::kCost && !is_signal(measured.fact);
    // A limit would hide the difference, as would a refusal.
    if (!about_equal(moment.delta(measured.fact), measured.value[kNew])) return {};
    Proof proof = proof_of(*episode, {});
    proof.facts[measured.fact] = price && start >= 0 && start + change < 0 ? start : start + change;
    return {std::move(proof)};
  }

  const Relevance& about_;
  Prover& prover_;
  const Claim& claim_ = about_.claim();
  std::vector<const Finding*> own_;
};

}  // namespace

std::optional<Verdict> verdict_by_edits(const Relevance& claim,
                                        const std::vector<Finding>& findings, Prover& prover) {
  return EditJudge(claim, findings, prover).run();
}

}  // namespace playprobe
