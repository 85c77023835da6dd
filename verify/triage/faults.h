// Turns a fault of the new version into a finding: shrinks it, finds the edits that it comes from,
// and confirms it in a fresh process.
#pragma once

#include "playprobe/verify/triage/attribution.h"
#include "playprobe/verify/triage/fault_groups.h"
#include "playprobe/verify/triage/judgement.h"

namespace playprobe {

Judgement judge_fault(const TriageContext& context, const FaultGroup& group,
                      const Allowance& allowance);

// The fewest edits whose undoing `mends` what a script shows. None if all of them together do not.
EditSet blame(const TriageContext& context, const Script& script,
              const std::function<bool(const EditSet& undone)>& mends);

}  // namespace playprobe
