// One GPU as a batch uses it: errors as exceptions, and memory that is freed with it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "playprobe/runtime/error.h"

namespace playprobe {

inline void check_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would be blamed for it.
  if (status == cudaErrorMemoryAllocation) {
    throw Error("the GPU has too little free memory: ask for fewer instances");
  }
  throw Error(std::string("CUDA failed: ") + cudaGetErrorString(status));
}

// The GPU that was current when this was made.
class CudaDevice {
 public:
  // Makes it current while it lives. The caller may have another one current.
  class Use {
   public:
    explicit Use(const CudaDevice& device) : wanted_(device.index_) {
      check_cuda(cudaGetDevice(&before_));
      if (before_ != wanted_) check_cuda(cudaSetDevice(wanted_));
    }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() {
      if (before_ != wanted_) cudaSetDevice(before_);
    }

   private:
    int wanted_;
    int before_ = 0;
  };

  CudaDevice() { check_cuda(cudaGetDevice(&index_)); }

  int index() const { return index_; }

  template <class T>
  T* allocate(std::size_t count) {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, count * sizeof(T)));
    memory_.emplace_back(memory, cudaFree);
    return static_cast<T*>(memory);
  }

  template <class T>
  T* zeroed(std::size_t count) {
    T* const memory = allocate<T>(count);
    check_cuda(cudaMemset(memory, 0, count * sizeof(T)));
    return memory;
  }

  template <class T>
  const T* copy_of(const T& value) {
    T* copy = allocate<T>(1);
    check_cuda(cudaMemcpy(copy, &value, sizeof value, cudaMemcpyHostToDevice));
    return copy;
  }

  // Kernels write it and the host reads it, with no copy and no wait.
  template <class T>
  T* shared_with_host(const T& value) {
    void* memory = nullptr;
    check_cuda(cudaHostAlloc(&memory, sizeof value, cudaHostAllocMapped));
    memory_.emplace_back(memory, cudaFreeHost);
    return new (memory) T(value);
  }

 private:
  int index_ = 0;
  std::vector<std::unique_ptr<void, cudaError_t (*)(void*)>> memory_;
};

}  // namespace playprobe
