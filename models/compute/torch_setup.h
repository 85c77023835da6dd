// What every file that uses LibTorch needs first. Only files named torch_* include its headers.
#pragma once

#include <c10/core/TensorOptions.h>

#include "playprobe/envs/batch/batch.h"

namespace playprobe {

// Floats on that device. Throws an Error if this torch cannot use it.
at::TensorOptions torch_options(Device device);

}  // namespace playprobe
