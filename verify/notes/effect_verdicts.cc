// Verdicts on claims that a thing now does something: "Sleeping now restores health".
#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "playprobe/kg/words/words.h"
#include "playprobe/verify/notes/declaring.h"
#include "playprobe/verify/notes/verdicts.h"

namespace playprobe {
namespace {

// A thing that the step makes, or that loses the health, is not the one that acts.
bool acts_in(const Relevance& about, const Contrast& step, const std::string& fact,
             const Glossary& words) {
  const Moment& is = step.moments[kNew];
  const bool is_acted_on = std::ranges::any_of(is.after, [&](const auto& entry) {
    const bool meant = entry.first == fact;
    return has_words(entry.first, about.claim().subject) &&
           (meant ? is.delta(fact) < 0 : is.delta(entry.first) > 0);
  });
  return !is_acted_on && all_in(about.subject(), words.shown_by(is.action + ' ' + step.odd_lines));
}

bool ever_moves(const MinedRules& mined, const std::string& action, const std::string& fact,
                double sign) {
  return std::ranges::any_of(mined.rules_of(action), [&](const Rule& rule) {
    return rule.effect.fact == fact && rule.effect.amount() * sign > 0;
  });
}

// For a verb that says which way a fact goes: the step moves it only with the edit.
std::optional<Verdict> by_direction(const Relevance& about, const Finding& finding,
                                    const Contrast& step, const Knowledge& knowledge) {
  const Claim& claim = about.claim();
  const double sign = claim.measure == Claim::Measure::kGain ? 1 : -1;
  const auto& [was, is] = step.moments;
  for (const std::string& fact : step.gaps) {
    const bool is_meant = about.object().empty()
                              ? claim.measure == Claim::Measure::kDamage && about.measures(fact, -1)
                              : about.names_unit_of(fact);
    if (!is_meant || is.delta(fact) == 0 || was.delta(fact) * is.delta(fact) > 0) continue;
    // A deed that was refused before has become possible, and what it costs is nothing new.
    if (is.delta(fact) < 0 && std::ranges::any_of(step.gaps, [&](const std::string& other) {
          return step.moments[kNew].delta(other) > 0 && !step.moments[kOld].moves(other) &&
                 !is_signal(other);
        })) {
      continue;
    }
    if (!acts_in(about, step, fact, knowledge.words())) continue;
    // A wider limit lets an old effect show on one more step, and an effect may go both ways.
    const Side witness = sign * is.delta(fact) > 0 ? kOld : kNew;
    if (ever_moves(knowledge.mined(witness), is.action, fact, sign)) continue;
    const std::string reason = fmt::format("`{}`: {} {:+.7g}, was {:+.7g}", is.action, fact,
                                           is.delta(fact), was.delta(fact));
    if (sign * is.delta(fact) < 0) {
      return Verdict{Verdict::Kind::kContradicted, reason, {}, finding.edits};
    }
    return Verdict{Verdict::Kind::kConfirmed,
                   reason,
                   {proof_of(finding.episodes[kNew], {fact})},
                   finding.edits};
  }
  return std::nullopt;
}

// Whether the text has the phrases' words in their order, so that the actor is the same.
bool tells(std::string_view text, const std::string& phrases) {
  std::vector<std::string> wanted = words_of(phrases);
  std::erase_if(wanted, is_filler);
  auto next = wanted.begin();
  for (const std::string& word : words_of(text)) {
    if (next != wanted.end() && key_of(word) == key_of(*next)) ++next;
  }
  return next == wanted.end();
}

bool has_only(std::string_view line, const std::string& text) {
  Keys allowed{key_of("a"), key_of("an"), key_of("the")};
  for (const std::string& word : words_of(text)) allowed.insert(key_of(word));
  return std::ranges::all_of(
      words_of(line), [&](const std::string& word) { return allowed.contains(key_of(word)); });
}

// For any other verb: the game itself says so, in a new message or by a fact that rises.
std::optional<Verdict> by_words(const Claim& claim, const Finding& finding, const Contrast& step) {
  const std::string sentence = claim.subject + ' ' + claim.verb + ' ' + claim.object;
  const auto& [was, is] = step.moments;
  Proof proof = proof_of(finding.episodes[kNew], {});
  for (const std::string& fact : step.gaps) {
    if (is.delta(fact) <= 0 || was.moves(fact) || !tells(fact, sentence)) continue;
    return Verdict{Verdict::Kind::kConfirmed,
                   fmt::format("`{}` raises {} only in the new version", is.action, fact),
                   {proof_of(finding.episodes[kNew], {fact})},
                   finding.edits};
  }
  for (const std::string_view line : split_at(is.text, "\n")) {
    // Any other word may deny it, as in "The wolf fails to flee".
    if (!tells(line, sentence) || !has_only(line, claim.text) || tells(was.text, sentence))
      continue;
    proof.text = is.text;
    return Verdict{Verdict::Kind::kConfirmed,
                   fmt::format("only the new version prints '{}'", line),
                   {std::move(proof)},
                   finding.edits};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Verdict> verdict_on_effect(const Relevance& claim,
                                         const std::vector<Finding>& findings, Prover& prover) {
  const Glossary& words = prover.knowledge().words();
  const std::string& object = claim.claim().object;
  if (claim.subject().empty() || !(object.empty() || words.knows_all(object))) return std::nullopt;
  std::optional<Verdict> against;
  for (const Finding& finding : findings) {
    const auto step = contrast_of(finding, prover.knowledge());
    if (!step || finding.by_chance || step->moments[kOld].before != step->moments[kNew].before) {
      continue;
    }
    auto verdict = claim.claim().measure == Claim::Measure::kNone
                       ? by_words(claim.claim(), finding, *step)
                       : by_direction(claim, finding, *step, prover.knowledge());
    if (verdict && verdict->kind == Verdict::Kind::kConfirmed) return verdict;
    if (verdict && !against) against = std::move(verdict);
  }
  return against;
}

}  // namespace playprobe
