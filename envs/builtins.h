// The list of built-in games. Each is a Spec, as flat_step.h describes.
#pragma once

#include <tuple>

#include "playprobe/envs/builtin/blockworld/blockworld.h"
#include "playprobe/envs/builtin/kitchen/kitchen.h"

namespace playprobe {

using Builtins = std::tuple<Kitchen, Blockworld>;

}  // namespace playprobe
