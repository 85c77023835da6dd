// Reads stored play as ways to functions: files of episodes, and other runs' demonstrations.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "playprobe/agents/ca2/collector.h"

namespace playprobe::ca2 {

// They come function by function in turns, so that all are served if time runs out.
std::deque<Import> read_imports(const std::vector<std::string>& sources);

}  // namespace playprobe::ca2
