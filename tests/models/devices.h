// Runs a suite on the CPU and, where there is one, on a GPU.
#pragma once

#include <gmock/gmock.h>

#include "playprobe/envs/cuda_batch.h"

namespace playprobe::testing {

class OnEachDevice : public ::testing::TestWithParam<Device> {
 protected:
  static bool on_gpu() { return GetParam() == Device::kCuda; }
  void SetUp() override {
    if (const auto reason = why_no_cuda(); reason && on_gpu()) GTEST_SKIP() << *reason;
  }
};

}  // namespace playprobe::testing

#define PLAYPROBE_ON_EACH_DEVICE(Suite)                                  \
  INSTANTIATE_TEST_SUITE_P(Cpu, Suite, ::testing::Values(Device::kCpu)); \
  INSTANTIATE_TEST_SUITE_P(Gpu, Suite, ::testing::Values(Device::kCuda))
