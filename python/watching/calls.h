// The system calls that take a path, and what their arguments mean.
#pragma once

#include <linux/audit.h>

#include <cstddef>
#include <span>

namespace playprobe::watching {

#ifdef __x86_64__
constexpr unsigned kArchitecture = AUDIT_ARCH_X86_64;
#else
constexpr unsigned kArchitecture = AUDIT_ARCH_AARCH64;
#endif

enum class Use {
  kOpen,
  kLook,      // Asks about a file.
  kReadLink,  // Its buffer is followed by the buffer's size.
  kChange,
  kLabel,  // Sets an extended attribute.
  kEnter,  // Runs a program or changes folder, which nobody can do for another process.
};

// Each `int` is the position of an argument, or -1 if there is none.
struct Call {
  unsigned number;
  Use use;
  bool follows;  // A link at the end of the path, unless `flags` say otherwise.
  int path;
  int folder = -1;
  int flags = -1;
  int other_path = -1;
  int other_folder = -1;
  int text = -1;    // A string that is not looked up.
  int buffer = -1;  // That the call fills, or for kChange reads.
  std::size_t buffer_size = 0;
};

std::span<const Call> watched_calls();

}  // namespace playprobe::watching
