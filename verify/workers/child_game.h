// A game in a forked child process, for games that kill their process or leak state across resets.
#pragma once

#include <memory>

#include "playprobe/verify/workers/host.h"
#include "playprobe/verify/workers/worker.h"

namespace playprobe {

// The child's death is a fatal GameCrash, after which the next reset or restore forks another.
// With Isolation::kEachEpisode every reset does. Every step crosses a socket.
std::unique_ptr<Game> make_child_game(Host host, Vocabulary& vocabulary, Isolation isolation,
                                      const Limits& limits);

}  // namespace playprobe
