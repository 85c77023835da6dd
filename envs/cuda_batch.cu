// Launches the kernel bodies of batch/warp.h.
#include <atomic>
#include <utility>

#include "playprobe/envs/batch/cuda_device.cuh"
#include "playprobe/envs/batch/warp.h"
#include "playprobe/envs/builtins.h"
#include "playprobe/envs/cuda_batch.h"
#include "playprobe/instrumentation/scopes/scope_decoder.h"

namespace playprobe {
namespace {

// A block waits for its slowest warp, such as one with a reset, so blocks are small.
constexpr std::uint32_t kWarpsPerBlock = 2;
constexpr std::uint32_t kPlayThreads = kWarpsPerBlock * kLanes;
constexpr std::uint32_t kPlainThreads = 128;

constexpr std::uint32_t blocks_for(std::uint32_t threads, std::uint32_t per_block) {
  return (threads + per_block - 1) / per_block;
}

template <class Spec>
__device__ void in_shared_memory(const KernelBatch<Spec>& batch, auto play) {
  __shared__ WarpOfInstances<Spec> shared[kWarpsPerBlock];
  const std::uint32_t row = blockIdx.x * kPlayThreads + threadIdx.x;
  if (row - row % kLanes >= batch.size) return;
  const Lane<Spec> lane(batch, shared[threadIdx.x / kLanes], row);
  lane.load();
  __syncwarp();
  play(lane);
  __syncwarp();
  lane.store();
}

template <class Spec>
__global__ void __launch_bounds__(kPlayThreads) reset_kernel(const KernelBatch<Spec> batch) {
  in_shared_memory(batch, [](const Lane<Spec>& lane) { lane.reset(); });
}

template <class Spec, class AnyTracer>
__global__ void __launch_bounds__(kPlayThreads) step_kernel(const KernelBatch<Spec> batch) {
  in_shared_memory(batch, [](const Lane<Spec>& lane) { lane.template step<AnyTracer>(); });
}

template <class Spec>
__global__ void __launch_bounds__(kPlainThreads) paint_kernel(const KernelBatch<Spec> batch) {
  paint_thread(batch, blockIdx.x * kPlainThreads + threadIdx.x);
}

__global__ void narrow_kernel(const std::int64_t* wide, std::uint32_t* actions,
                              std::uint32_t size) {
  const std::uint32_t row = blockIdx.x * kPlainThreads + threadIdx.x;
  if (row < size) actions[row] = narrow_action(wide[row]);
}

__global__ void draw_kernel(BatchBuffers buffers, std::uint32_t size, std::uint32_t actions,
                            Seed seed) {
  const std::uint32_t row = blockIdx.x * kPlainThreads + threadIdx.x;
  if (row < size) buffers.actions[row] = random_action(seed, row, actions);
}

template <class Spec>
class CudaBatch final : public Batch {
 public:
  CudaBatch(const typename Spec::Rules& rules, const BatchOptions& options)
      : rules_(rules),
        tracing_(options.tracing),
        stream_(static_cast<cudaStream_t>(options.stream)),
        shape_(flat_shape<Spec>(options)),
        plan_{0, options.max_episode_steps, options.stagger} {
    check_options(options);
    shape_.gpu = gpu_.index();
    batch_.size = options.size;
    batch_.plan = device_plan_ = gpu_.zeroed<EpisodePlan>(1);
    batch_.rules = gpu_.copy_of(rules);
    batch_.warps = gpu_.zeroed<WarpOfInstances<Spec>>(blocks_for(options.size, kLanes));
    batch_.worlds = gpu_.zeroed<typename Spec::World>(options.size);
    if (options.frames) batch_.atlas = gpu_.copy_of(Spec::Picture::atlas());
    batch_.buffers = lay_out_buffers(shape_, [&](std::size_t bytes) {
      return kept_.emplace_back(gpu_.zeroed<std::byte>(bytes), bytes).data();
    });
    kept_.emplace_back(reinterpret_cast<std::byte*>(batch_.warps),
                       options.size * sizeof(FlatInstance<Spec>));
    kept_.push_back(std::as_writable_bytes(std::span(batch_.worlds, options.size)));
    batch_.refused = gpu_.shared_with_host(std::uint32_t{0});
    check_cuda(cudaStreamSynchronize(nullptr));  // The batch's stream need not wait for that one.
  }

  const BatchShape& shape() const override { return shape_; }
  const BatchBuffers& buffers() const override { return batch_.buffers; }
  std::optional<Function> function(FunctionKey key) const override { return scoped_function(key); }

  void reset(Seed seed) override {
    plan_.seed = seed;
    copy_and_wait(device_plan_, &plan_, sizeof plan_);
    *batch_.refused = 0;
    launch(reset_kernel<Spec>);
    started_ = true;
  }

  void step() override {
    if (!started_) throw not_started();
    throw_if_refused();
    launch(tracing_ ? step_kernel<Spec, Tracer<Spec::kMaxCalls>> : step_kernel<Spec, NoTracer>);
  }

  BatchState state() override {
    return read_state(*this, started_ ? std::optional(plan_.seed) : std::nullopt, kept_);
  }

  void restore(const BatchState& state) override {
    check_state(state, kept_);
    reset(state.seed.value_or(0));
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      copy_and_wait(kept_[i].data(), state.memory[i].data(), kept_[i].size());
    }
    started_ = state.seed.has_value();
  }

  void set_actions(const ActionArray& actions) override {
    const CudaDevice::Use use(gpu_);
    if (!actions.wide) {
      copy(batch_.buffers.actions, actions.data, shape_.size * sizeof(std::uint32_t));
      if (!actions.on_gpu) wait();  // The caller may change them next.
      return;
    }
    const auto* wide = static_cast<const std::int64_t*>(actions.data);
    if (!actions.on_gpu) {
      if (uploaded_ == nullptr) uploaded_ = gpu_.allocate<std::int64_t>(shape_.size);
      copy_and_wait(uploaded_, wide, shape_.size * sizeof *wide);
      wide = uploaded_;
    }
    narrow_kernel<<<blocks_for(shape_.size, kPlainThreads), kPlainThreads, 0, stream_>>>(
        wide, batch_.buffers.actions, shape_.size);
    check_cuda(cudaGetLastError());
  }

  void draw_actions(Seed seed) override {
    const CudaDevice::Use use(gpu_);
    draw_kernel<<<blocks_for(shape_.size, kPlainThreads), kPlainThreads, 0, stream_>>>(
        batch_.buffers, shape_.size, shape_.actions, seed);
    check_cuda(cudaGetLastError());
  }

  void read(const void* buffer, void* out, std::size_t bytes) override {
    copy_and_wait(out, buffer, bytes);
    throw_if_refused();
  }

  void finish() override {
    wait();
    throw_if_refused();
  }

  std::optional<Frame> frame(std::uint32_t row) override {
    check_row(shape_, row);
    typename Spec::View view;
    read(static_cast<const typename Spec::View*>(batch_.buffers.observations) + row, &view,
         sizeof view);
    return Canvas<Spec>::frame(rules_, view);
  }

 private:
  void copy(void* to, const void* from, std::size_t bytes) const {
    if (to != from) check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
  }

  void copy_and_wait(void* to, const void* from, std::size_t bytes) const {
    const CudaDevice::Use use(gpu_);
    copy(to, from, bytes);
    wait();
  }

  void wait() const {
    const CudaDevice::Use use(gpu_);
    check_cuda(cudaStreamSynchronize(stream_));
  }

  void launch(void (*play)(KernelBatch<Spec>)) {
    const CudaDevice::Use use(gpu_);
    play<<<blocks_for(shape_.size, kPlayThreads), kPlayThreads, 0, stream_>>>(batch_);
    if (batch_.buffers.frames != nullptr) {
      const std::uint32_t blocks = blocks_for(shape_.size * Canvas<Spec>::kPatches, kPlainThreads);
      paint_kernel<Spec><<<blocks, kPlainThreads, 0, stream_>>>(batch_);
    }
    check_cuda(cudaGetLastError());
  }

  void throw_if_refused() {
    const std::uint32_t refused = std::atomic_ref(*batch_.refused).exchange(0);
    if (refused == 0) return;
    throw Error("on an earlier step, instance " + std::to_string(refused - 1) +
                " was given an action outside 0 to " + std::to_string(shape_.actions - 1) +
                ". It did not move, and the others did");
  }

  const typename Spec::Rules rules_;
  const bool tracing_;
  const cudaStream_t stream_;
  BatchShape shape_;
  EpisodePlan plan_;
  CudaDevice gpu_;
  EpisodePlan* device_plan_ = nullptr;
  KernelBatch<Spec> batch_;
  std::vector<std::span<std::byte>> kept_;
  std::int64_t* uploaded_ = nullptr;
  bool started_ = false;
};

template <class... Specs>
std::unique_ptr<Batch> batch_of(std::tuple<Specs...>*, std::string_view name, int version,
                                BugSet bugs, const BatchOptions& options) {
  std::unique_ptr<Batch> batch;
  ((name == Specs::kName
        ? void(batch = std::make_unique<CudaBatch<Specs>>(Specs::rules(version, bugs), options))
        : void()),
   ...);
  return batch;
}

}  // namespace

std::optional<std::string> why_no_cuda() {
  cudaFuncAttributes attributes;
  const cudaError_t status = cudaFuncGetAttributes(&attributes, narrow_kernel);
  cudaGetLastError();
  if (status == cudaSuccess) return std::nullopt;
  // A machine with no driver at all is said to have an insufficient one.
  if (status == cudaErrorInsufficientDriver || status == cudaErrorNoDevice) {
    return "no NVIDIA GPU with a driver for CUDA " + std::to_string(CUDART_VERSION / 1000) +
           " was found: see what nvidia-smi says";
  }
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    return "this playprobe has no code for this GPU: install it again with CUDAARCHS=native";
  }
  return std::string("CUDA could not start: ") + cudaGetErrorString(status);
}

std::unique_ptr<Batch> cuda_batch(std::string_view name, int version, BugSet bugs,
                                  const BatchOptions& options) {
  return batch_of(static_cast<Builtins*>(nullptr), name, version, bugs, options);
}

}  // namespace playprobe
