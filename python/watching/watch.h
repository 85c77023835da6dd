// Has the kernel stop a process and its descendants at each call that takes a path, for a thread of
// their ancestor to answer. That sees static programs and the dynamic loader too, which a preloaded
// library would not, and needs no privilege, which a mount namespace does in most containers.
#pragma once

#include <string>

#include "places.h"

namespace playprobe::watching {

struct Watch {
  std::string folder;   // Private. The watch is reached there, and ends once it is deleted.
  std::string copy;     // The private copy of the version.
  std::string journal;  // A file to append to.
  std::string excuse;   // See `answer_next`.
  Map map;
};

// Starts the thread. Throws std::system_error.
void start(Watch watch);

// Puts the calling process, which has one thread, under the watch that was started for `folder`. If
// the system does not allow that, the journal says so.
void join(const std::string& folder);

}  // namespace playprobe::watching
