// What cuda_batch.h gives in a build without a CUDA compiler.

#include "playprobe/envs/cuda_batch.h"

namespace playprobe {
namespace {

constexpr const char* kReason =
    "this playprobe was built without CUDA: put nvcc on the PATH and install it again";

}  // namespace

std::optional<std::string> why_no_cuda() { return kReason; }

std::unique_ptr<Batch> cuda_batch(std::string_view, int, BugSet, const BatchOptions&) {
  throw Error(kReason);
}

}  // namespace playprobe
