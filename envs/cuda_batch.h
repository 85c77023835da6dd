// Batches of the built-in games on a GPU. Nothing here needs a CUDA compiler to include.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "playprobe/envs/batch/batch.h"

namespace playprobe {

// Why no batch can run on a GPU here, with the fix; or nothing if one can.
std::optional<std::string> why_no_cuda();

// For `builtin_batch`, which has checked the name, the version and `why_no_cuda`.
std::unique_ptr<Batch> cuda_batch(std::string_view name, int version, BugSet bugs,
                                  const BatchOptions& options);

}  // namespace playprobe
