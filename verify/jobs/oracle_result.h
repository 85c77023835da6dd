// What an oracle that plays for itself has to say.
#pragma once

#include <string>
#include <vector>

#include "playprobe/verify/triage/finding.h"

namespace playprobe {

struct OracleResult {
  std::vector<Finding> findings;
  std::string doubt;  // What it gave up on, if anything.
};

}  // namespace playprobe
