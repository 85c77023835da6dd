// Makes one finding of those that shrinking has shown to have one cause.
#pragma once

#include <vector>

#include "playprobe/verify/finding.h"
#include "playprobe/verify/grouping.h"

namespace playprobe {

struct Judged {
  const Group* group;
  Finding finding;
};

// The first of a cause stands for it. `calls_tell`: the versions mostly run the same functions, so
// the place where their calls part says something.
std::vector<Finding> fold(const std::vector<Judged>& judged, bool calls_tell);

}  // namespace playprobe
