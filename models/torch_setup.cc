#include "playprobe/models/torch_setup.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <dlfcn.h>

#include <filesystem>
#include <mutex>

#include "playprobe/models/compute.h"

namespace playprobe {
namespace {

// LibTorch's GPU half takes seconds to load, and a build for the CPU has none.
void load_cuda_half() {
  Dl_info cpu_half{};
  dladdr(reinterpret_cast<void*>(&at::get_num_threads), &cpu_half);
  const auto path = std::filesystem::path(cpu_half.dli_fname).replace_filename("libtorch_cuda.so");
  if (dlopen(path.c_str(), RTLD_NOW) == nullptr) {
    throw Error(std::string("this torch cannot use a GPU (") + dlerror() +
                "): install its CUDA build, or give --device cpu");
  }
  at::globalContext().setAllowTF32CuBLAS(true);
}

}  // namespace

at::TensorOptions torch_options(Device device) {
  if (device == Device::kCuda) load_cuda_half();
  return at::TensorOptions(at::kFloat).device(device == Device::kCuda ? at::kCUDA : at::kCPU);
}

void use_torch_threads(std::uint32_t threads) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto count = static_cast<int>(threads);
  if (at::get_num_threads() != count) at::set_num_threads(count);
}

}  // namespace playprobe
