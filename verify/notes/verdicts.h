// Says of each note whether it is true, from play alone. When unsure, it says `exercised`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/verify/notes/prover.h"
#include "playprobe/verify/notes/relevance.h"
#include "playprobe/verify/triage/finding.h"

namespace playprobe {

struct Verdict {
  enum class Kind : std::uint8_t {
    kNotTestable,
    kNotReached,
    kExercised,
    kConfirmed,
    kContradicted
  };

  Kind kind = Kind::kNotTestable;
  std::string reason;
  // Those of a contradicted note expect what it says. The others pass on the new version.
  std::vector<Proof> proofs;
  EditSet edits;  // Those whose measured effect decided it.
};

// The findings include the faults that both versions have.
Verdict verdict_on(const Note& note, const std::vector<Finding>& findings, Prover& prover);

// The rules that are about all these things, the likeliest to show them first.
std::vector<const Rule*> rules_about(const Knowledge& knowledge, Side side, const Keys& topic);

// Nothing unless the claim's own edits change play.
std::optional<Verdict> verdict_by_edits(const Relevance& claim,
                                        const std::vector<Finding>& findings, Prover& prover);
// These give nothing if play does not settle it.
std::optional<Verdict> verdict_on_ability(const Relevance& claim,
                                          const std::vector<Finding>& findings, Prover& prover);
std::optional<Verdict> verdict_on_effect(const Relevance& claim,
                                         const std::vector<Finding>& findings, Prover& prover);
std::optional<Verdict> verdict_on_fix(const Relevance& claim, const std::vector<Finding>& findings,
                                      Prover& prover);
std::optional<Verdict> verdict_on_number(const Relevance& claim,
                                         const std::vector<Finding>& findings, Prover& prover);
// By what the script's last step adds to the fact, over many seeds.
std::optional<Verdict> verdict_on_range(const Claim& claim, const Script& script,
                                        const std::string& fact, Prover& prover);
// Contradicts a claim on a number that both versions show to be the same.
std::optional<Verdict> verdict_on_unchanged(const Relevance& claim, Prover& prover);

}  // namespace playprobe
