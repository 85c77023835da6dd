// Finds states and seeds from which a task can no longer be done, though play goes on.
#pragma once

#include "playprobe/verify/jobs/oracle_result.h"
#include "playprobe/verify/oracles/books.h"
#include "playprobe/verify/search/rounds.h"
#include "playprobe/verify/triage/attribution.h"
#include "playprobe/verify/triage/finding.h"

namespace playprobe {

struct SoftlockQuestion {
  const Both<Books>& books;
  const Evidence& evidence;
  const std::vector<Finding>& known;  // In a comparison, it looks where the versions part.
  // For all of it. Under a budget of steps, `seconds` do not count.
  double seconds = 0;
  std::uint64_t steps = 0;
};

// The share of a budget that the question deserves. That is more in a game of few states, where it
// can be settled, and where search has little left to find.
double softlock_share(const Evidence& evidence);
OracleResult find_softlocks(const SoftlockQuestion& question, WorkerPool& pool,
                            const TriageContext& context);

// For a scenario: why these tasks were not finished from the end of the script. Empty if they were.
std::string why_unfinished(Version version, const Script& script,
                           const std::set<std::string>& tasks, const JobOptions& options);

}  // namespace playprobe
