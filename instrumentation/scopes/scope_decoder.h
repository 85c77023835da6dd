// Gives names and call stacks to what the scope macro recorded.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "playprobe/instrumentation/scopes/scope.h"
#include "playprobe/instrumentation/trace/trace.h"

namespace playprobe {

// The function with a PLAYPROBE_SCOPE that has this key, if the program has one.
std::optional<Function> scoped_function(FunctionKey key);
// All such functions, run or not, whose file starts with `prefix`, by file and name.
std::vector<Function> scoped_functions(std::string_view prefix);

class ScopeDecoder {
 public:
  explicit ScopeDecoder(CodeMap& code) : code_(code) {}

  // Adds the calls of one Tracer to the end of `trace`.
  void append(std::span<const Call> calls, bool overflow, Trace& trace) {
    std::array<CallPathId, kMaxCallDepth + 2> callers;  // By depth.
    callers[0] = kNoCaller;
    for (const Call call : calls) {
      const CallPathId caller = callers[depth_of(call)];
      Recent& recent = recent_[((call >> 8U) + caller * 0x9e37U) % recent_.size()];
      if (recent.call != call || recent.caller != caller) {
        recent = {call, caller, intern(caller, key_of(call))};
      }
      callers[depth_of(call) + 1] = recent.path;
      trace.add_call(recent.path);
    }
    trace.overflow |= overflow;
  }

 private:
  // Spares all but the first use of a call path the CodeMap's hash tables.
  struct Recent {
    Call call = kMaxCallDepth;  // With no caller, this depth matches nothing.
    CallPathId caller = kNoCaller;
    CallPathId path = 0;
  };

  CallPathId intern(CallPathId caller, FunctionKey key);

  CodeMap& code_;
  std::unordered_map<FunctionKey, FunctionId> functions_;
  std::array<Recent, 1024> recent_;
};

}  // namespace playprobe
