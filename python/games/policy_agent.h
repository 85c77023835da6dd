// The Agent whose actions a Python function chooses.
#pragma once

#include <pybind11/pytypes.h>

#include "playprobe/agents/core/agent.h"

namespace playprobe {

// `choose` is a playprobe.agents.policy.Chooser. It raises nothing but a PlayprobeError.
AgentKind policy_agent(pybind11::handle choose);

}  // namespace playprobe
