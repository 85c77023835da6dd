// Verdicts on claims that a crash is gone: from the findings, else by playing what the note names.
#include <algorithm>

#include "playprobe/kg/words/words.h"
#include "playprobe/verify/notes/declaring.h"
#include "playprobe/verify/notes/verdicts.h"

namespace playprobe {
namespace {

// If the new version has the same fault by another way, an edit may only have closed this one.
Verdict gone(const Fault& fault, const Episode& episode, const std::vector<Finding>& findings) {
  const bool remains = std::ranges::any_of(findings, [&](const Finding& finding) {
    return finding.kind != "change" && finding.symptom.fault.signature == fault.signature;
  });
  return {remains ? Verdict::Kind::kExercised : Verdict::Kind::kConfirmed,
          remains ? "one way to it is gone, but it still fails: " + fault.summary
                  : "the old version fails there: " + fault.summary,
          {proof_of(episode, {})}};
}

std::optional<Verdict> by_findings(const Relevance& about, const std::vector<Finding>& findings,
                                   Prover& prover) {
  using enum Verdict::Kind;
  std::optional<Verdict> fixed;
  std::optional<Verdict> left;
  for (const Finding& finding : findings) {
    const Symptom& symptom = finding.symptom;
    if (symptom.kind != Symptom::Kind::kFault || symptom.fault.kind == FaultKind::kInvariant)
      continue;
    const Keys keys = keys_of_fault(finding, prover.knowledge());
    if (finding.kind == "change" && !finding.after_other_change && about.is_about(keys) &&
        prover.play(kNew, finding.script)) {
      fixed = gone(symptom.fault, finding.episodes[kNew], findings);
    } else if (finding.kind != "change" && all_in(about.names(), keys)) {
      left = {kContradicted,
              "it still fails: " + symptom.fault.summary,
              {proof_of(finding.episodes[kNew], {})}};
    }
  }
  if (fixed && left)
    return Verdict{kExercised, "one such fault is gone, but " + left->reason, fixed->proofs};
  return fixed ? fixed : left;
}

// Short ways to places where the game spoke of the claim's things, or where they changed.
std::vector<Script> ways_to(const Relevance& about, const Knowledge& knowledge) {
  constexpr std::size_t kMostWays = 24;  // Each is played once for every action that is tried.
  std::vector<Script> ways{Script()};
  for (const auto& [line, witness] : knowledge.mined(kNew).lines) {
    if (overlap(about.names(), knowledge.words().shown_by(line))) ways.push_back(witness);
  }
  for (const Rule& rule : knowledge.mined(kNew).rules) {
    if (overlap(about.names(), knowledge.keys_of(rule, false))) ways.push_back(rule.witness());
  }
  std::ranges::stable_sort(ways, {}, [](const Script& way) { return way.actions.size(); });
  ways.erase(std::ranges::unique(ways).begin(), ways.end());
  ways.resize(std::min(ways.size(), kMostWays));
  return ways;
}

// Search reports one way to each fault, which need not be the way that the note tells of.
std::optional<Verdict> by_named_action(const Relevance& about, const std::vector<Finding>& findings,
                                       Prover& prover) {
  const Claim& claim = about.claim();
  const GameInfo info = prover.info(kOld);
  for (const std::string& action : info.actions) {
    const std::string key = key_of(action);
    if (key != key_of(claim.subject) && key != key_of(claim.verb + ' ' + claim.subject)) continue;
    if (!all_in(about.names(), prover.knowledge().words().shown_by(action + ' ' + claim.verb))) {
      continue;
    }
    for (Script script : ways_to(about, prover.knowledge())) {
      script.actions.push_back(action);
      const std::optional<Fault> crash = prover.crash_of(kOld, script);
      if (const auto episode = crash ? prover.play(kNew, script) : std::nullopt) {
        return gone(*crash, *episode, findings);
      }
      if (crash || prover.out_of_time()) return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Verdict> verdict_on_fix(const Relevance& claim, const std::vector<Finding>& findings,
                                      Prover& prover) {
  std::optional<Verdict> verdict = by_findings(claim, findings, prover);
  return verdict ? verdict : by_named_action(claim, findings, prover);
}

}  // namespace playprobe
