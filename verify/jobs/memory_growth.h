// Finds memory that grows with play in the new version, and did not in the old.
#pragma once

#include "playprobe/verify/jobs/oracle_result.h"
#include "playprobe/verify/triage/attribution.h"
#include "playprobe/verify/triage/judgement.h"

namespace playprobe {

OracleResult find_memory_growth(const TriageContext& context, WorkerPool& pool,
                                const Portion& portion);

// The megabytes that random play adds in a fresh process. Its steps are a power of two.
double growth_in(Version version, const WeighRequest& request, const JobOptions& options);

}  // namespace playprobe
