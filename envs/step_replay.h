// Samples one step many times over, in a forked process so that the game itself is not disturbed.
#pragma once

#include <optional>
#include <vector>

#include "playprobe/envs/trail.h"
#include "playprobe/instrumentation/sample_tracer.h"

namespace playprobe {

// `trail` ends with the step, and `game` is traced by `tracer`. Returns one stack for each call
// path found, or nothing if the copy of the game died or stalled.
std::optional<std::vector<SampledStack>> sample_by_replay(Game& game, const Trail& trail,
                                                          SampleTracer& tracer,
                                                          const CodeMap& code);

}  // namespace playprobe
