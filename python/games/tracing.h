// Connects the interpreter to a PythonTracer for the length of one call into a game.
#pragma once

#include "python/games/tracer.h"

namespace playprobe {

// While one exists, what this thread runs in the game's own files is added to `trace`. Needs the
// GIL, and only one may exist at a time.
class Tracing {
 public:
  Tracing(PythonTracer& tracer, Trace& trace);
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;
  ~Tracing();
};

// Takes out whatever recordings have left in the interpreter to make the next one start quickly.
void detach_from_interpreter();

}  // namespace playprobe
