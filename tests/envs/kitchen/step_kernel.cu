// Compiled, never run: shows that the scope macro and kitchen's step are valid device code.
#include "playprobe/envs/batch_step.h"
#include "playprobe/envs/kitchen/kitchen.h"

namespace playprobe {

__global__ void step_kitchens(const Kitchen::Rules* rules, FlatInstance<Kitchen>* instances,
                              std::uint32_t seed, BatchBuffers buffers, std::uint32_t size) {
  const std::uint32_t row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < size) {
    advance<Kitchen, Tracer<Kitchen::kMaxCalls>>(*rules, instances[row], seed, buffers, row);
  }
}

}  // namespace playprobe
