// Lets a recording follow a game that is paused between steps, on a stack of its own.
//
// Everything here needs the GIL, and is defined in tracing.cc.
#pragma once

#include <functional>

namespace playprobe {

// Call these on the game's stack, after switching to it and before switching away. As with a
// generator, its frames count as entered each time that it resumes.
void resume_stack();
void suspend_stack();

// Keeps `work` out of the recording in progress.
void unrecorded(const std::function<void()>& work);

}  // namespace playprobe
