#include "playprobe/models/compute/torch_setup.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/ones.h>
#include <dlfcn.h>

#include <filesystem>
#include <mutex>

#include "playprobe/models/compute/compute.h"

namespace playprobe {
namespace {

// LibTorch asks once which devices there are, at its first convolution or backward pass, and does
// so on the CPU too. So wherever there is a driver, its GPU half is loaded before any work.
const std::optional<std::string>& why_no_cuda_half() {
  static const auto reason = []() -> std::optional<std::string> {
    if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) return "no NVIDIA driver was found";
    Dl_info cpu_half{};
    dladdr(reinterpret_cast<void*>(&at::get_num_threads), &cpu_half);
    const auto path =
        std::filesystem::path(cpu_half.dli_fname).replace_filename("libtorch_cuda.so");
    if (dlopen(path.c_str(), RTLD_NOW) == nullptr) return dlerror();
    return std::nullopt;
  }();
  return reason;
}

}  // namespace

std::optional<std::string> why_torch_has_no_gpu() {
  std::optional<std::string> reason = why_no_cuda_half();
  try {
    // Only work shows whether this build suits the driver and the GPU.
    if (!reason) at::ones({1}, at::TensorOptions(at::kCUDA)).item();
  } catch (const c10::Error& error) {
    reason = error.msg().substr(0, error.msg().find('\n'));
  }
  if (!reason) return std::nullopt;
  return "this torch cannot use the GPU (" + *reason +
         "): install its build for this machine's CUDA";
}

at::TensorOptions torch_options(Device device) {
  why_no_cuda_half();
  if (device == Device::kCpu) return at::kFloat;
  if (const auto reason = why_torch_has_no_gpu()) throw Error(*reason + ", or give --device cpu");
  at::globalContext().setAllowTF32CuBLAS(true);
  return at::TensorOptions(at::kFloat).device(at::kCUDA);
}

void use_torch_threads(std::uint32_t threads) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto count = static_cast<int>(threads);
  if (at::get_num_threads() != count) at::set_num_threads(count);
}

}  // namespace playprobe
