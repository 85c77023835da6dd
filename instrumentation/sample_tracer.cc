#include "playprobe/instrumentation/sample_tracer.h"

namespace playprobe {

void SampleTracer::begin(Trace& trace) {
  trace_ = &trace;
  Sampler::of_this_thread().begin(per_second_);
}

void SampleTracer::end() {
  // Whatever else has written to the trace meanwhile, as a built-in game does, is dropped.
  stacks_.clear();
  trace_->clear();
  trace_->sampled = true;
  const bool whole = Sampler::of_this_thread().end([&](const SampledStack& stack) {
    const CallPathId path = path_of(stack);
    if (path == kNoCaller) return;
    trace_->add_call(path);
    if (!trace_->overflow) stacks_.push_back(stack);
  });
  trace_->overflow |= !whole;
}

CallPathId SampleTracer::path_of(const SampledStack& stack) {
  CallPathId path = kNoCaller;
  for (auto address = stack.rbegin(); address != stack.rend(); ++address) {
    for (const FunctionId function : functions_at(*address)) path = writer_.path(path, function);
  }
  return path;
}

const std::vector<FunctionId>& SampleTracer::functions_at(Address address) {
  const auto [known, added] = functions_.try_emplace(address);
  if (const Module* module = added ? modules_.holding(address) : nullptr) {
    const std::vector<CodePlace> places = own_.places(module->path, address - module->bias);
    for (auto place = places.rbegin(); place != places.rend(); ++place) {
      known->second.push_back(writer_.code().intern_function(place->function, place->file));
    }
  }
  return known->second;
}

}  // namespace playprobe
