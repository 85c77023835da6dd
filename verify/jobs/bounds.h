// Finds what always held in the old version, and is broken by an edit: a stock that never went
// below zero or above its cap, or a sum that was kept.
#pragma once

#include "playprobe/kg/graph/claim.h"
#include "playprobe/verify/jobs/oracle_result.h"
#include "playprobe/verify/oracles/books.h"
#include "playprobe/verify/triage/attribution.h"
#include "playprobe/verify/triage/judgement.h"

namespace playprobe {

// A bound that a note moves, or whose own number is what the edit changes, is no finding. The
// `known` findings tell which edits change more than the luck.
OracleResult find_broken_bounds(const TriageContext& context, const Both<Books>& books,
                                const std::vector<Note>& notes, const std::vector<Finding>& known,
                                const Allowance& allowance);

}  // namespace playprobe
