// How much memory processes hold. Address space that is only reserved does not count.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace playprobe {

// The name of the process that repeats a step. Its copy of the game's memory is not the game's.
inline constexpr const char* kReplayForkName = "playprobe-laps";

std::uint64_t resident_kb(pid_t id);
inline std::uint64_t resident_mb(pid_t id) { return resident_kb(id) >> 10U; }

// The processes that `id` started, those that they started, and so on.
std::vector<pid_t> descendants(pid_t id);

// Whether they hold more than that together, or one of them ever has alone.
bool outgrown(const std::vector<pid_t>& processes, std::uint64_t megabytes);

}  // namespace playprobe
