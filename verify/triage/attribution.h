// Finds by experiment which edits made the new version differ from the reference.
#pragma once

#include <functional>
#include <vector>

#include "playprobe/verify/triage/difference.h"
#include "playprobe/verify/triage/hybrids.h"

namespace playprobe {

// What an experiment may draw on. It is a copy, as the job goes on meanwhile.
struct TriageContext {
  Hybrids& hybrids;
  std::vector<std::uint64_t> agreed;  // See rank_edits.
  std::function<bool()> out_of_time;

  EditSet all_edits() const;
};

struct Explanation {
  bool repeats = true;  // Otherwise the difference did not show again, and there is no more to say.
  std::vector<Cause> causes;
  EditSet closed;  // With these the reference no longer differs. May hold the update's `rest()`.
};

// `open` are the edits that `reference` undoes. It differs on all of `scripts`, and the first is
// the one to explain.
Explanation explain(const TriageContext& context, const EditSet& reference, const EditSet& open,
                    std::span<const Script> scripts);

}  // namespace playprobe
