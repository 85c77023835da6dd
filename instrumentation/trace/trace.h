// The trace format: which code one step ran, as numbers that a CodeMap turns back into names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "playprobe/instrumentation/trace/comparison.h"
#include "playprobe/runtime/hash.h"

namespace playprobe {

using FunctionId = std::uint32_t;
using CallPathId = std::uint32_t;
using LineId = std::uint32_t;

// The caller of an outermost function.
inline constexpr CallPathId kNoCaller = std::numeric_limits<CallPathId>::max();

struct Function {
  std::string name;  // Qualified within its file: "Furnace.take".
  std::string file;  // Relative to the version's folder, so that two versions agree.

  bool operator==(const Function&) const = default;
  void serialize(auto& archive) { archive(name, file); }
};

// A call stack: a function, and the stack of whatever called it.
struct CallPath {
  CallPathId caller = kNoCaller;
  FunctionId function = 0;

  bool operator==(const CallPath&) const = default;
  void serialize(auto& archive) { archive(caller, function); }
};

struct Line {
  FunctionId function = 0;
  std::uint32_t number = 0;

  bool operator==(const Line&) const = default;
  void serialize(auto& archive) { archive(function, number); }
};

using SourceLines = std::map<std::string, std::set<std::uint32_t>>;  // By file.

inline bool has_line(const SourceLines& lines, const std::string& file, std::uint32_t number) {
  const auto found = lines.find(file);
  return found != lines.end() && found->second.contains(number);
}

struct Trace;

// Numbers functions, call stacks, lines and sites from zero, in the order they are first seen.
class CodeMap {
 public:
  FunctionId intern_function(std::string_view name, std::string_view file);
  CallPathId intern_call_path(CallPathId caller, FunctionId function);
  LineId intern_line(FunctionId function, std::uint32_t number);
  SiteId intern_site(const Site& site);

  const std::vector<Function>& functions() const { return functions_; }
  const std::vector<CallPath>& call_paths() const { return call_paths_; }
  const std::vector<Line>& lines() const { return lines_; }
  const std::vector<Site>& sites() const { return sites_; }

  // The names on a call stack, outermost first.
  std::vector<std::string> stack(CallPathId path) const;
  // Equal for two traces that made the same calls, in whatever process or version. Zero for
  // a sampled trace, which is partly chance.
  Hash digest(const Trace& trace) const;

 private:
  std::vector<Function> functions_;
  std::vector<CallPath> call_paths_;
  std::vector<Line> lines_;
  std::vector<Site> sites_;
  std::vector<Hash> call_path_hashes_;
  std::unordered_map<std::string, FunctionId> function_ids_;
  std::unordered_map<std::uint64_t, CallPathId> call_path_ids_;
  std::unordered_map<std::uint64_t, LineId> line_ids_;
  std::unordered_map<Hash, SiteId> site_ids_;
};

// What one step ran. Its lists stop growing at a fixed capacity, so a reused trace stops
// allocating.
struct Trace {
  static constexpr std::size_t kMaxCalls = 2048;
  static constexpr std::size_t kMaxLines = 8192;
  static constexpr std::size_t kMaxComparisons = 1024;
  static constexpr std::size_t kMaxOperandBytes = 16'000;

  std::vector<CallPathId> calls;  // The functions entered, in order. Repeats may be left out.
  std::vector<LineId> lines;      // Each line once, in order of first use, if the source has them.
  bool overflow = false;          // Something did not fit.
  bool sampled = false;           // Taken by sampling, so calls may be missing.
  // If they were asked for. They guide the search, and are neither compared nor stored.
  std::vector<Comparison> comparisons;
  std::string operand_texts;

  void clear() {
    calls.clear();
    lines.clear();
    comparisons.clear();
    operand_texts.clear();
    overflow = false;
  }
  void add_call(CallPathId path) { append(calls, path, kMaxCalls); }
  void add_line(LineId line) { append(lines, line, kMaxLines); }

  std::string_view left_of(const Operands& operands) const {
    return std::string_view(operand_texts).substr(operands.start, operands.left_size);
  }
  std::string_view right_of(const Operands& operands) const {
    return std::string_view(operand_texts)
        .substr(operands.start + operands.left_size, operands.right_size);
  }

  bool operator==(const Trace& other) const {
    return calls == other.calls && lines == other.lines && overflow == other.overflow &&
           sampled == other.sampled;
  }
  void serialize(auto& archive) { archive(calls, lines, overflow, sampled); }

 private:
  void append(std::vector<std::uint32_t>& list, std::uint32_t entry, std::size_t capacity) {
    if (list.size() < capacity) {
      list.push_back(entry);
    } else {
      overflow = true;
    }
  }
};

}  // namespace playprobe
