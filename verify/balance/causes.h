// Finds the shifts in balance, and the edits that made each.
#pragma once

#include "playprobe/verify/balance/tournament.h"
#include "playprobe/verify/triage/attribution.h"

namespace playprobe {

struct BalanceResult {
  std::vector<Standings> standings;
  std::vector<Finding> findings;
};

// Plays the tournament for all of `portion`, but for what attribution needs. With `headline`, only
// who wins is compared.
BalanceResult find_shifts(const TriageContext& context, Tournament& tournament,
                          const Portion& portion, bool headline);

}  // namespace playprobe
