// Fills a step's Trace so that neither loops nor recursion crowd anything out of it.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "playprobe/instrumentation/trace/trace.h"

namespace playprobe {

// A source of traces, which a game switches on around each reset and step.
class StepTracer {
 public:
  virtual ~StepTracer() = default;
  // Both in one function, whose callees are what is traced. `trace` is complete after `end`.
  virtual void begin(Trace& trace) = 0;
  virtual void end() = 0;
  // The step is being played for its samples alone, so the game need not show anything after it.
  virtual bool repeating() const { return false; }
};

class TraceWriter {
 public:
  explicit TraceWriter(CodeMap& code) : code_(code) {}

  CodeMap& code() { return code_; }
  // Recursion is kept two levels deep. Once there are very many paths, new ones lose their callers.
  CallPathId path(CallPathId caller, FunctionId function);

  void begin(Trace& trace);
  // Adds a path unless this step has it. A trace that is filling up takes new functions only.
  void call(CallPathId path);
  // The same, but repeats are kept while there is plenty of room.
  void repeatable_call(CallPathId path);
  void line(LineId line);

 private:
  bool first_time(std::vector<std::uint64_t>& last_seen, std::size_t id) const;

  CodeMap& code_;
  std::unordered_map<std::uint64_t, CallPathId> paths_;
  Trace* trace_ = nullptr;
  std::uint64_t step_ = 0;
  // By id: the step in which each was last added.
  std::vector<std::uint64_t> path_steps_;
  std::vector<std::uint64_t> function_steps_;
  std::vector<std::uint64_t> line_steps_;
};

}  // namespace playprobe
