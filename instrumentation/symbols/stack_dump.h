// Has a dying process write its stack to standard error, for another process to put names to.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace playprobe {

// A dump is a line of kDumpFolder and a path for each of the version's folders, then one of
// kDumpStart or kDumpOverflow, then a line for each frame as sanitizers write them:
//     #0 0x7f3a1c (/path/libgame.so+0x1a1c)
inline constexpr std::string_view kDumpFolder = "playprobe: version in ";
inline constexpr std::string_view kDumpStart = "playprobe: stack";
inline constexpr std::string_view kDumpOverflow = "playprobe: stack, which overflowed";

// From now on a fatal signal, or a call of exit() from within `call_apart`, leaves a dump.
void dump_stack_at_death(const std::vector<std::filesystem::path>& folders);
void stop_dumping_stack();

// Calls `function`, and hides the caller from it. An exception that it lets out therefore ends the
// process where it was thrown, with the stack intact.
void call_apart(void (*function)(void*), void* argument);

template <class Work>
void call_apart(Work work) {
  call_apart([](void* each) { (*static_cast<Work*>(each))(); }, &work);
}

}  // namespace playprobe
