// Tries whether two instances of a game can share a process.
#pragma once

#include "playprobe/envs/core/game.h"

namespace playprobe {

// Whether one shows and holds the same in some random play, with and without another beside it.
bool plays_undisturbed(const GameFactory& make);

}  // namespace playprobe
