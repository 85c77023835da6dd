// A trace as CA2 reads it: each call stack once, in the order of first entry.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "playprobe/agents/ca2/model.h"

namespace playprobe::ca2 {

struct Call {
  static constexpr std::int32_t kNobody = -1;

  std::int32_t function = 0;
  std::int32_t caller = kNobody;
  std::int32_t depth = 0;
};

class CallReader {
 public:
  explicit CallReader(const CodeMap& code) : code_(code) {}

  // Good until the next call. Functions are numbered as in `keys`.
  std::span<const Call> read(const Trace& trace) {
    for (std::size_t id = keys_.size(); id < code_.functions().size(); ++id) {
      keys_.push_back(key_of(code_.functions()[id]));
    }
    for (std::size_t id = paths_.size(); id < code_.call_paths().size(); ++id) {
      const auto [caller, function] = code_.call_paths()[id];
      Call call{.function = static_cast<std::int32_t>(function)};
      if (caller != kNoCaller) {
        call.caller = paths_[caller].call.function;
        call.depth = paths_[caller].call.depth + 1;
      }
      paths_.push_back({call});
    }
    ++readings_;
    calls_.clear();
    for (const CallPathId id : trace.calls) add(id);
    return calls_;
  }
  const std::vector<std::string>& keys() const { return keys_; }

 private:
  struct Path {
    Call call;
    std::uint64_t read_at = 0;
  };

  // A sampled trace, or a coroutine's, may have a call without its callers.
  void add(CallPathId id) {
    if (id == kNoCaller || paths_[id].read_at == readings_) return;
    paths_[id].read_at = readings_;
    add(code_.call_paths()[id].caller);
    calls_.push_back(paths_[id].call);
  }

  const CodeMap& code_;
  std::vector<std::string> keys_;
  std::vector<Path> paths_;
  std::vector<Call> calls_;
  std::uint64_t readings_ = 0;
};

}  // namespace playprobe::ca2
