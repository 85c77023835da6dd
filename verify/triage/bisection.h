// Finds the few edits, among many, that an outcome depends on.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "playprobe/verify/triage/finding.h"

namespace playprobe {

using EditTest = std::function<bool(const EditSet&)>;

// A subset of `ranked` that passes `test`, and from which no edit can be left out. All of them
// together must pass. One test is enough if the first is the one; the n-th takes about 2 log n.
// Nothing if `out_of_time` came first.
std::optional<EditSet> fewest_edits(std::vector<std::uint32_t> ranked, const EditTest& test,
                                    const std::function<bool()>& out_of_time);

// The same for a few `edits` in no order.
EditSet pare_down(EditSet edits, const EditTest& test, const std::function<bool()>& out_of_time);

}  // namespace playprobe
