// Hands what a model's file holds to playprobe/policies, as plain Python values.
#pragma once

#include <pybind11/pybind11.h>

namespace playprobe {

void bind_stored_policies(pybind11::module_& module);

}  // namespace playprobe
