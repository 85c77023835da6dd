// Finds actions that an update made much slower, by timing the same steps in both versions.
#pragma once

#include "playprobe/verify/jobs/oracle_result.h"
#include "playprobe/verify/triage/attribution.h"
#include "playprobe/verify/triage/judgement.h"

namespace playprobe {

// `landmarks` are the new version's, and `changing` the edits that are known to change play.
OracleResult find_slowdowns(const TriageContext& context, WorkerPool& pool,
                            std::span<const Script> landmarks, const EditSet& changing,
                            const Portion& portion);

// For a scenario: the least time that the script's last step takes. Nothing if it is not played.
std::optional<double> seconds_of_last_step(Version version, const Script& script,
                                           const JobOptions& options);

}  // namespace playprobe
