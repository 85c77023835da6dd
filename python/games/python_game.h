// The Game that plays a Python object.
#pragma once

#include <pybind11/pytypes.h>

#include <memory>

#include "playprobe/envs/core/game.h"
#include "python/games/game_files.h"

namespace playprobe {

// `new_instance()` gives a playprobe.engines.python.instance.Instance, which does what is rare or
// needs Python's library: construction, blame and pickling. What happens on every step is done in
// C++. Code in `traced_files` is traced, if that is not null.
//
// The factory and its games may be used and destroyed with or without the GIL.
GameFactory python_game(pybind11::object new_instance, std::shared_ptr<GameFiles> traced_files);

}  // namespace playprobe
