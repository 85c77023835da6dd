// Answers one system call that a watched process is waiting in.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "journal.h"
#include "places.h"

namespace playprobe::watching {

// How many bytes could be read.
std::size_t read_memory(pid_t process, std::uint64_t address, void* into, std::size_t size);

// Lets the call go on if its paths mean what they say, and otherwise makes it for the caller. A
// thread goes unwatched while there is a file named `excuse` followed by its id.
void answer_next(int listener, const Map& map, const std::string& excuse, Journal& journal);

}  // namespace playprobe::watching
