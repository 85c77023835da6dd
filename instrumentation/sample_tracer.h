// Traces from the sampler: one entry for each sample that fell in the game's own code.
#pragma once

#include <unordered_map>
#include <vector>

#include "playprobe/instrumentation/own_code.h"
#include "playprobe/instrumentation/sampler.h"
#include "playprobe/instrumentation/trace_writer.h"

namespace playprobe {

class SampleTracer final : public StepTracer {
 public:
  SampleTracer(OwnCode& own, CodeMap& code, std::uint32_t per_second)
      : own_(own), writer_(code), per_second_(per_second) {}

  void set_rate(std::uint32_t per_second) { per_second_ = per_second; }
  void begin(Trace& trace) override;
  void end() override;

  // The last step's samples, in the order of its trace. They mean the same in a forked process.
  const std::vector<SampledStack>& stacks() const { return stacks_; }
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
  std::vector<SampledStack> stacks_;
};

}  // namespace playprobe
