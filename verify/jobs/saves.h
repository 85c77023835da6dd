// Tests the game's own saves: the old version's have to load in the new one, and saving and loading
// within a version has to change nothing.
#pragma once

#include "playprobe/verify/jobs/oracle_result.h"
#include "playprobe/verify/search/rounds.h"
#include "playprobe/verify/triage/attribution.h"
#include "playprobe/verify/triage/judgement.h"

namespace playprobe {

// `known` has the faults that need no save to happen.
OracleResult find_broken_saves(const TriageContext& context, const Evidence& evidence,
                               const std::vector<Finding>& known, const Portion& portion);

}  // namespace playprobe
