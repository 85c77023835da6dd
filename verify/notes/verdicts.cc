#include "playprobe/verify/notes/verdicts.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/words/words.h"
#include "playprobe/verify/notes/declaring.h"
#include "playprobe/verify/triage/update.h"

namespace playprobe {
namespace {

using enum Verdict::Kind;

// Only the game can tell "knight gold cost", in gold, from "stone sword cost". The last word is the
// unit if it names a fact, and some action names the rest without it.
Claim with_unit_apart(Claim claim, const Knowledge& knowledge) {
  const std::size_t space = claim.subject.rfind(' ');
  const bool counted = claim.measure == Claim::Measure::kCost ||
                       claim.measure == Claim::Measure::kGain ||
                       claim.measure == Claim::Measure::kPay;
  if (!counted || !claim.object.empty() || space == std::string::npos) return claim;
  const auto names = [&](const auto& entries, const std::string& phrase) {
    const Keys keys = knowledge.words().read(phrase);
    return std::ranges::any_of(entries, [&](const auto& entry) {
      return all_in(keys, knowledge.words().shown_by(entry.first));
    });
  };
  const MinedRules& mined = knowledge.mined(kNew);
  const std::string owner = claim.subject.substr(0, space);
  const std::string unit = claim.subject.substr(space + 1);
  if (names(mined.actions, claim.subject) || names(mined.facts, claim.subject) ||
      !names(mined.actions, owner) || !names(mined.facts, unit)) {
    return claim;
  }
  claim.subject = owner;
  claim.object = unit;
  return claim;
}

class ClaimJudge {
 public:
  ClaimJudge(const Claim& claim, const std::vector<Finding>& findings, Prover& prover)
      : claim_(with_unit_apart(claim, prover.knowledge())), findings_(findings), prover_(prover) {}

  Verdict run() {
    const std::optional<Verdict> by_edits = verdict_by_edits(about_, findings_, prover_);
    if (by_edits && by_edits->kind != kExercised) return *by_edits;
    const Verdict unseen{kNotReached, "play showed no effect of its edit"};
    if (!about_.testable() && !claim_.edits.empty()) return by_edits.value_or(unseen);
    if (!about_.testable() || is_flavour())
      return {kNotTestable, "it names nothing that play shows"};
    // An amount that was only guessed at does not outweigh an edit of its own that changes play.
    const bool guessed = claim_.object.empty() && claim_.measure != Claim::Measure::kLimit;
    if (auto verdict = decide();
        verdict && !(by_edits && verdict->kind == kContradicted && guessed))
      return *std::move(verdict);
    if (!claim_.edits.empty()) return by_edits.value_or(unseen);
    Keys topic = about_.subject().empty() ? about_.names() : about_.subject();
    if (auto proof = show(kNew, topic)) return {kExercised, doubt(), {*std::move(proof)}};
    for (const Finding& finding : findings_) {
      const auto step = contrast_of(finding, knowledge_);
      if (!step || !all_in(topic, step->context)) continue;
      return {kExercised,
              doubt(),
              {proof_of(finding.episodes[kNew], {step->gaps.begin(), step->gaps.end()})}};
    }
    for (const std::string& key : about_.names()) {
      if (knowledge_.only_in(kOld, key)) {
        return {kExercised, "only the old version has " + words_.spelling(key)};
      }
    }
    return {kNotReached, "play never showed these things together; it may need longer"};
  }

 private:
  // "The monk prays all day", in a game that knows no more of that than the monk.
  bool is_flavour() const {
    return claim_.kind == Claim::Kind::kDetail && claim_.of_new_thing &&
           words_.read(claim_.text) == words_.read(claim_.subject) &&
           wording_of(claim_.text).numbers.empty();
  }

  // A word that the game lacks may be what tells this thing from another.
  bool is_clear() const {
    return words_.knows_all(claim_.subject) || words_.read(claim_.subject).empty();
  }

  std::string doubt() const {
    if (claim_.kind == Claim::Kind::kChanged || claim_.kind == Claim::Kind::kDetail) {
      return "it is not worded as one plain addition, removal, ability, effect, number or fixed "
             "crash";
    }
    if (claim_.is_high) return "play did not show just those ends, from any one state";
    if (claim_.kind == Claim::Kind::kDoesNow && claim_.measure == Claim::Measure::kNone &&
        about_.verb().empty()) {
      return "no action, fact or message of the game says \"" + claim_.verb + '"';
    }
    if (!is_clear()) return "the game does not call anything \"" + claim_.subject + '"';
    if (!claim_.condition.empty())
      return "no edit names its condition, so play cannot tell when it holds";
    if (claim_.measure == Claim::Measure::kTime) {
      return "no edit changes a count of steps that the code names so";
    }
    return "play reached it, but no step showed the claim to be true or false";
  }

  std::optional<Verdict> decide() {
    const bool clear = is_clear() && claim_.condition.empty();
    switch (claim_.kind) {
      case Claim::Kind::kCrashFixed:
        return verdict_on_fix(about_, findings_, prover_);
      case Claim::Kind::kAdded:
        return clear ? added() : std::nullopt;
      case Claim::Kind::kRemoved:
        return clear ? removed() : std::nullopt;
      case Claim::Kind::kCanNow:
      case Claim::Kind::kNoLonger:
        return clear ? verdict_on_ability(about_, findings_, prover_) : std::nullopt;
      case Claim::Kind::kDoesNow:
        return clear ? verdict_on_effect(about_, findings_, prover_) : std::nullopt;
      case Claim::Kind::kNumber:
        return clear ? number() : std::nullopt;
      default:
        return claim_.of_new_thing ? yield() : std::nullopt;
    }
  }

  std::optional<Verdict> number() {
    auto verdict = verdict_on_number(about_, findings_, prover_);
    EditSet unseen = claim_.edits;
    for (const Finding& finding : findings_) unseen = without(unseen, finding.edits);
    const bool stands_alone = unseen.empty() && !claim_.of_new_thing && !claim_.is_high;
    return verdict || !stands_alone ? verdict : verdict_on_unchanged(about_, prover_);
  }

  // "The spider drops string", and nothing besides.
  std::optional<Verdict> yield() {
    const std::string source = key_of(claim_.subject);
    const std::string thing = key_of(claim_.object);
    if (claim_.measure != Claim::Measure::kGain || !words_.is_name(source) ||
        !words_.is_name(thing) || !wording_of(claim_.text).numbers.empty()) {
      return std::nullopt;
    }
    for (const Rule* rule : rules_about(knowledge_, kNew, {source, thing})) {
      if (rule->effect.amount() <= 0 || rule->chance() < kLikelyChance ||
          !words_.shown_by(rule->effect.fact).contains(thing)) {
        continue;
      }
      const auto episode = prover_.shorten(kNew, *rule, rule->amounts.front());
      if (!episode || !prover_.last(kNew, *episode).named.contains(source)) continue;
      return Verdict{kConfirmed,
                     fmt::format("`{}`: {}", rule->action, to_string(rule->effect)),
                     {proof_of(*episode, {rule->effect.fact})}};
    }
    return std::nullopt;
  }

  std::optional<Proof> show(Side side, const Keys& topic) {
    for (const Rule* rule : rules_about(knowledge_, side, topic)) {
      if (const auto episode = prover_.shorten(side, *rule, rule->amounts.front())) {
        return proof_of(*episode, {rule->effect.fact});
      }
    }
    for (const auto& [line, witness] : knowledge_.mined(side).lines) {
      if (!all_in(topic, words_.shown_by(line))) continue;
      const auto episode =
          prover_.shorten(side, witness, [&, &wanted = line](const Episode& played) {
            return played.steps.back().text.find(wanted) != std::string::npos;
          });
      if (!episode) continue;
      Proof proof = proof_of(*episode, {});
      proof.text = episode->steps.back().text;
      return proof;
    }
    return std::nullopt;
  }

  std::set<std::string> actions_naming(Side side, const Keys& topic) const {
    std::set<std::string> actions;
    for (const auto& [action, tries] : knowledge_.mined(side).actions) {
      if (all_in(topic, words_.shown_by(action))) actions.insert(action);
    }
    return actions;
  }

  // That the other version never showed it is not enough: play may just not have got there.
  bool belongs_to(Side side) const {
    const Keys& topic = about_.subject();
    if (!actions_naming(other(side), topic).empty()) return false;
    const auto alone = [&](const std::string& key) { return knowledge_.only_in(side, key); };
    if (!actions_naming(side, topic).empty()) return std::ranges::any_of(topic, alone);
    return std::ranges::any_of(topic, alone) &&
           std::ranges::any_of(findings_, [&](const Finding& f) {
             const auto step = contrast_of(f, knowledge_);
             return step && all_in(topic, step->moments[side].named);
           });
  }

  std::optional<Verdict> added() {
    if (!belongs_to(kNew)) return claim_.has_no_edit ? was_there() : std::nullopt;
    // A refusal names it too, so only a rule shows that it works.
    const auto rules = rules_about(knowledge_, kNew, about_.subject());
    if (rules.empty())
      return Verdict{kNotReached, "the new version names it, but play never got it to work"};
    auto proof = show(kNew, about_.subject());
    if (!proof) return std::nullopt;
    return Verdict{kConfirmed, "only the new version has it", {*std::move(proof)}};
  }

  std::optional<Verdict> was_there() {
    const Keys& topic = about_.subject();
    if (about_.names() != words_.names_among(topic) || !words_.knows_all(claim_.text)) {
      return std::nullopt;
    }
    const std::set<std::string> actions = actions_naming(kOld, topic);
    for (const Rule* rule : rules_about(knowledge_, kOld, topic)) {
      if (!actions.contains(rule->action) || rule->effect.amount() <= 0) continue;
      return Verdict{kContradicted, fmt::format("no edit adds it, and `{}` already works in the "
                                                "old version",
                                                rule->action)};
    }
    return std::nullopt;
  }

  std::optional<Verdict> removed() {
    const Keys& topic = about_.subject();
    const std::set<std::string> was = actions_naming(kOld, topic);
    const std::set<std::string> is = actions_naming(kNew, topic);
    if (was.empty()) return std::nullopt;
    if (is.empty() && rules_about(knowledge_, kNew, topic).empty()) {
      const auto reset = prover_.play(kNew, {});
      if (!reset) return std::nullopt;
      Proof proof = proof_of(*reset, {});
      for (const std::string& action : was) proof.actions[action] = false;
      return Verdict{kConfirmed, "the new version lacks " + list_names(was), {std::move(proof)}};
    }
    // "Removed the sword from the shop" may leave other ways to it.
    if (was != is || about_.names() != words_.names_among(topic)) return std::nullopt;
    for (const Rule* rule : rules_about(knowledge_, kNew, topic)) {
      if (!is.contains(rule->action) || rule->effect.amount() <= 0) continue;
      const auto episode = prover_.shorten(kNew, *rule, rule->amounts.front());
      if (!episode) continue;
      Proof proof = proof_of(*episode, {});
      proof.actions[rule->action] = false;
      return Verdict{
          kContradicted, fmt::format("`{}` still works", rule->action), {std::move(proof)}};
    }
    return std::nullopt;
  }

  const Claim claim_;
  const std::vector<Finding>& findings_;
  Prover& prover_;
  const Knowledge& knowledge_ = prover_.knowledge();
  const Glossary& words_ = knowledge_.words();
  Relevance about_{claim_, knowledge_};
};

}  // namespace

std::vector<const Rule*> rules_about(const Knowledge& knowledge, Side side, const Keys& topic) {
  std::vector<std::tuple<bool, bool, std::size_t, const Rule*>> found;
  for (const Rule& rule : knowledge.mined(side).rules) {
    if (!is_purpose(rule, knowledge.restless(side))) continue;
    if (!all_in(topic, knowledge.keys_of(rule, true))) continue;
    const bool makes = rule.effect.amount() >= 0 &&
                       overlap(topic, knowledge.keys_of(rule.effect.fact, rule.effect.value));
    found.emplace_back(!makes, !overlap(topic, knowledge.words().shown_by(rule.action)),
                       rule.witness().actions.size(), &rule);
  }
  std::ranges::sort(found);
  std::vector<const Rule*> rules;
  rules.reserve(found.size());
  for (const auto& entry : found) rules.push_back(std::get<3>(entry));
  return rules;
}

Verdict verdict_on(const Note& note, const std::vector<Finding>& findings, Prover& prover) {
  std::vector<std::pair<const Claim*, Verdict>> parts;
  for (const Claim& claim : note.claims)
    parts.emplace_back(&claim, ClaimJudge(claim, findings, prover).run());
  if (parts.empty()) return {kNotTestable, "it names nothing that play shows"};
  const auto kind_of = [](const auto& part) { return part.second.kind; };
  const auto& [best_claim, best] = *std::ranges::max_element(parts, {}, kind_of);
  if (best.kind == kExercised && parts.front().second.kind == kNotReached)
    return parts.front().second;
  if (best.kind != kConfirmed) return best;

  // A note is confirmed only if all that can be tested of it is.
  Verdict whole{kConfirmed};
  for (const auto& [claim, part] : parts) {
    if (part.kind == kNotTestable) continue;
    if (part.kind != kConfirmed) whole.kind = kExercised;
    whole.edits = with(whole.edits, part.edits);
    const std::string reason =
        part.kind == kConfirmed ? part.reason : "cannot judge \"" + claim->text + '"';
    if (whole.reason.find(reason) == std::string::npos) {
      whole.reason += (whole.reason.empty() ? "" : "; ") + reason;
    }
    for (const Proof& proof : part.proofs) {
      auto own = std::ranges::find(whole.proofs, proof.script, &Proof::script);
      if (own == whole.proofs.end()) own = whole.proofs.insert(own, proof);
      own->facts.insert(proof.facts.begin(), proof.facts.end());
    }
  }
  return whole;
}

}  // namespace playprobe
