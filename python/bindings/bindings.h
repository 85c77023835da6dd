// The parts of the module `playprobe._core`. Each binds one layer and holds no logic.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include "playprobe/envs/game.h"

namespace playprobe {

// A GameFactory as Python holds it. A bare std::function would be converted to a Python callable.
struct GameSource {
  GameFactory make;
};

// For text that a game or its process wrote, which may not be UTF-8.
pybind11::str lenient(const std::string& text);

pybind11::array to_numpy(const Frame& frame);

void bind_batch(pybind11::module_& module);
void bind_envs(pybind11::module_& module);
void bind_verify(pybind11::module_& module);
void bind_registry(pybind11::module_& module);
void bind_python_games(pybind11::module_& module);

}  // namespace playprobe
