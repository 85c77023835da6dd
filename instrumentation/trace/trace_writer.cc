#include "playprobe/instrumentation/trace/trace_writer.h"

#include <utility>

namespace playprobe {
namespace {

constexpr std::size_t kMaxPaths = 100'000;

}  // namespace

CallPathId TraceWriter::path(CallPathId caller, FunctionId function) {
  const auto [known, added] = paths_.try_emplace((std::uint64_t{caller} << 32U) | function);
  if (!added) return known->second;
  const std::vector<CallPath>& all = code_.call_paths();
  CallPathId innermost = kNoCaller;
  for (CallPathId outer = caller; outer != kNoCaller; outer = all[outer].caller) {
    if (all[outer].function != function) continue;
    if (innermost != kNoCaller) return known->second = innermost;
    innermost = outer;
  }
  return known->second =
             code_.intern_call_path(all.size() < kMaxPaths ? caller : kNoCaller, function);
}

void TraceWriter::begin(Trace& trace) {
  trace_ = &trace;
  trace.clear();
  ++step_;
}

bool TraceWriter::first_time(std::vector<std::uint64_t>& last_seen, std::size_t id) const {
  if (id >= last_seen.size()) last_seen.resize(2 * id + 1);
  return std::exchange(last_seen[id], step_) != step_;
}

void TraceWriter::call(CallPathId path) {
  if (!first_time(path_steps_, path)) return;
  const bool new_function = first_time(function_steps_, code_.call_paths()[path].function);
  if (new_function || trace_->calls.size() < Trace::kMaxCalls * 3 / 4) {
    trace_->add_call(path);
  } else {
    trace_->overflow = true;
  }
}

void TraceWriter::repeatable_call(CallPathId path) {
  const std::size_t before = trace_->calls.size();
  call(path);
  if (trace_->calls.size() == before && before < Trace::kMaxCalls / 2) trace_->add_call(path);
}

void TraceWriter::line(LineId line) {
  if (first_time(line_steps_, line)) trace_->add_line(line);
}

}  // namespace playprobe
