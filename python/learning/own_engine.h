// A user's own torch.nn.Module as the trunk of a policy; see playprobe/agents/own_network.py.
#pragma once

#include "playprobe/agents/ppo/policy.h"

namespace playprobe {

std::unique_ptr<OwnEngine> python_engine(const std::string& file, const ppo::Policy& policy);

}  // namespace playprobe
