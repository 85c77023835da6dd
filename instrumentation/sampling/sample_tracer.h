// Traces from the sampler: one entry for each sample that fell in the game's own code.
#pragma once

#include <unordered_map>
#include <vector>

#include "playprobe/instrumentation/sampling/sampler.h"
#include "playprobe/instrumentation/symbols/own_code.h"
#include "playprobe/instrumentation/trace/trace_writer.h"

namespace playprobe {

class SampleTracer final : public StepTracer {
 public:
  SampleTracer(OwnCode& own, CodeMap& code, std::uint32_t per_second)
      : own_(own), writer_(code), per_second_(per_second) {}

  void begin(Trace& trace) override;
  void end() override;
  bool repeating() const override { return handed_over_; }

  // From now on the caller starts and drains the Sampler, and traces stay empty.
  void hand_over() { handed_over_ = true; }
  // kNoCaller if none of the stack is the game's.
  CallPathId path_of(const SampledStack& stack);

 private:
  const std::vector<FunctionId>& functions_at(Address address);

  OwnCode& own_;
  TraceWriter writer_;
  std::uint32_t per_second_;
  Modules modules_;
  std::unordered_map<Address, std::vector<FunctionId>> functions_;  // Outermost first.
  Trace* trace_ = nullptr;
  bool handed_over_ = false;
};

}  // namespace playprobe
