// Connects the interpreter to a Tracer for the length of one call into a game.
#pragma once

#include "python/games/tracer.h"

namespace playprobe {

// While one exists, what this thread runs in the game's own files is added to `trace`. Needs the
// GIL, and only one may exist at a time.
class Recording {
 public:
  Recording(Tracer& tracer, Trace& trace);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();
};

// Takes out whatever recordings have left in the interpreter to make the next one start quickly.
void detach_from_interpreter();

}  // namespace playprobe
