// Exact traces of compiled code, from the hooks in kit/playprobe_hooks.h.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "playprobe/instrumentation/hooks/blocks.h"
#include "playprobe/instrumentation/hooks/comparison_hooks.h"
#include "playprobe/instrumentation/symbols/modules.h"
#include "playprobe/instrumentation/trace/trace_writer.h"

namespace playprobe {

// Only the thread that calls `begin` is traced. It is too large for the stack.
class HookTracer final : public StepTracer {
 public:
  // Takes the hooks of the game's libraries that are loaded now.
  HookTracer(OwnCode& own, CodeMap& code, bool comparisons = false);

  // Whether any of those libraries calls them.
  bool hooked() const { return !tables_.empty(); }
  void begin(Trace& trace) override;
  void end() override { listen(nullptr); }

 private:
  using Hook = void (*)(Address address, Address stack_pointer, HookTracer* tracer);
  struct Table {
    void* thread;
    HookTracer* tracer;
    Hook enter;
    Hook leave;
    Hook block;
  };
  // A call path and the number of the step, in one word to compare.
  using Context = std::uint64_t;
  // A jump or an exception may skip the hook that would take a frame off. Its stack pointer then
  // gives it away, by being below that of the code that runs next.
  struct Frame {
    Address stack_pointer;
    Address function;
    Context context;
  };
  // Two direct-mapped caches keep all but a step's first use of a path or a block out of the maps.
  struct alignas(32) RecentCall {
    Address function = 0;
    Context caller = 0;
    Context callee = 0;
  };
  struct RecentBlock {
    Address start = 0;
    std::uint64_t step = 0;
    const std::vector<LineId>* lines = nullptr;
  };
  static constexpr std::size_t kFrames = std::size_t{1} << 18U;
  static constexpr std::size_t kRecent = std::size_t{1} << 13U;

  static void enter(Address function, Address stack_pointer, HookTracer* self);
  static void leave(Address function, Address stack_pointer, HookTracer* self);
  static void block(Address start, Address stack_pointer, HookTracer* self);
  static void record_call(Address function, RecentCall& recent, HookTracer* self);
  static void record_block(Address start, RecentBlock& recent, HookTracer* self);
  std::optional<FunctionId> function_at(Address address);
  const std::vector<LineId>& lines_at(Address start);
  void listen(void* thread);

  Frame* top_ = nullptr;
  Frame* last_ = nullptr;
  std::uint64_t step_ = 0;
  std::unique_ptr<Frame[]> frames_ = std::make_unique_for_overwrite<Frame[]>(kFrames);
  std::array<RecentCall, kRecent> recent_calls_;
  std::array<RecentBlock, kRecent> recent_blocks_;

  OwnCode& own_;
  TraceWriter writer_;
  Modules modules_;
  std::unique_ptr<ComparisonHooks> comparisons_;
  std::vector<Table*> tables_;
  std::map<std::string, Blocks> blocks_;
  std::unordered_map<Address, std::optional<FunctionId>> functions_;
  std::unordered_map<Address, std::vector<LineId>> lines_;
};

}  // namespace playprobe
