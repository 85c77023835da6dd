#include "playprobe/instrumentation/sampling/sample_tracer.h"

namespace playprobe {

void SampleTracer::begin(Trace& trace) {
  trace_ = &trace;
  Sampler& sampler = Sampler::of_this_thread();
  if (!handed_over_) sampler.start(per_second_);
  sampler.open();
}

void SampleTracer::end() {
  Sampler& sampler = Sampler::of_this_thread();
  sampler.close();
  if (handed_over_) return;
  trace_->clear();  // A built-in game has written its own.
  trace_->sampled = true;
  const bool whole = sampler.drain([&](const SampledStack& stack) {
    if (const CallPathId path = path_of(stack); path != kNoCaller) trace_->add_call(path);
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
