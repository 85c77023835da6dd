#include "playprobe/instrumentation/hooks/hook_tracer.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace playprobe {
namespace {

// A path is spread out, so that it can be added to an address to choose a place in a cache.
constexpr std::uint64_t kSpread = 61 * 32;
constexpr std::uint64_t kStep = std::uint64_t{1} << 32U;

std::uint64_t context_of(CallPathId path, std::uint64_t step) {
  return step * kStep + (path + 1U) * kSpread;
}

CallPathId path_of(std::uint64_t context) {
  return static_cast<CallPathId>(context % kStep / kSpread) - 1U;
}

}  // namespace

HookTracer::HookTracer(OwnCode& own, CodeMap& code, bool comparisons) : own_(own), writer_(code) {
  if (comparisons)
    comparisons_ = std::make_unique<ComparisonHooks>(own, modules_, code,
                                                     [this](void* thread) { listen(thread); });
  for (const Module& module : modules_.all()) {
    const auto binary = own.in(module.path) ? Binary::open(module.path) : nullptr;
    const auto table = binary ? binary->symbol("playprobe_hooks_1") : std::nullopt;
    const auto hook = table ? binary->symbol("__cyg_profile_func_enter") : std::nullopt;
    if (!hook || binary->calls_of(*hook).empty()) continue;
    tables_.push_back(std::bit_cast<Table*>(module.bias + *table));
  }
}

void HookTracer::begin(Trace& trace) {
  writer_.begin(trace);
  if (comparisons_) comparisons_->begin(trace);
  ++step_;
  top_ = frames_.get();
  last_ = top_ + kFrames - 1;
  *top_ = {std::numeric_limits<Address>::max(), 0, context_of(kNoCaller, step_)};
  for (Table* table : tables_) *table = {nullptr, this, enter, leave, block};
  listen(__builtin_thread_pointer());
}

void HookTracer::listen(void* thread) {
  for (Table* table : tables_) table->thread = thread;
  if (comparisons_) comparisons_->listen(thread);
}

[[gnu::aligned(64)]] void HookTracer::enter(Address function, Address stack_pointer,
                                            HookTracer* self) {
  Frame* top = self->top_;
  while (top->stack_pointer < stack_pointer) [[unlikely]] {
      --top;
    }
  if (top == self->last_) [[unlikely]] {
    return;
  }
  const Context caller = top->context;
  RecentCall& recent = self->recent_calls_[((function + caller) / sizeof(RecentCall)) % kRecent];
  self->top_ = ++top;
  top->stack_pointer = stack_pointer;
  top->context = recent.callee;
  top->function = function;
  if (recent.function != function || recent.caller != caller) [[unlikely]] {
    record_call(function, recent, self);
  }
}

[[gnu::aligned(64)]] void HookTracer::leave(Address function, Address stack_pointer,
                                            HookTracer* self) {
  Frame* top = self->top_;
  while (top->function != function) [[unlikely]] {
      if (top->stack_pointer > stack_pointer) return;
      --top;
    }
  self->top_ = top - 1;
}

[[gnu::aligned(64)]] void HookTracer::block(Address start, Address stack_pointer,
                                            HookTracer* self) {
  while (self->top_->stack_pointer < stack_pointer) [[unlikely]] {
      --self->top_;
    }
  RecentBlock& recent = self->recent_blocks_[(start >> 3U) % kRecent];
  if (recent.start != start || recent.step != self->step_) [[unlikely]] {
    record_block(start, recent, self);
  }
}

[[gnu::noinline]] void HookTracer::record_call(Address function, RecentCall& recent,
                                               HookTracer* self) {
  self->listen(nullptr);  // The game may have its own allocator, with hooks in it.
  const Context around = (self->top_ - 1)->context;
  const CallPathId caller = path_of(around);
  CallPathId path = path_of(recent.callee);
  if (recent.function != function || path_of(recent.caller) != caller) {
    const auto own = self->function_at(function);
    path = own ? self->writer_.path(caller, *own) : caller;
  }
  recent = {function, around, context_of(path, self->step_)};
  self->top_->context = recent.callee;
  if (path != caller) self->writer_.call(path);
  self->listen(__builtin_thread_pointer());
}

[[gnu::noinline]] void HookTracer::record_block(Address start, RecentBlock& recent,
                                                HookTracer* self) {
  self->listen(nullptr);
  recent = {start, self->step_, recent.start == start ? recent.lines : &self->lines_at(start)};
  for (const LineId line : *recent.lines) self->writer_.line(line);
  self->listen(__builtin_thread_pointer());
}

std::optional<FunctionId> HookTracer::function_at(Address address) {
  const auto [known, added] = functions_.try_emplace(address);
  const Module* module = added ? modules_.holding(address) : nullptr;
  const auto binary =
      module != nullptr && own_.in(module->path) ? Binary::open(module->path) : nullptr;
  if (!binary) return known->second;
  const std::vector<CodePlace> places = binary->places(address - module->bias);
  if (const auto own = places.empty() ? std::nullopt : own_.name(module->path, places.back())) {
    known->second = writer_.code().intern_function(own->function, own->file);
  }
  return known->second;
}

const std::vector<LineId>& HookTracer::lines_at(Address start) {
  const auto [known, added] = lines_.try_emplace(start);
  const Module* module = added ? modules_.holding(start) : nullptr;
  if (module == nullptr || !own_.in(module->path)) return known->second;
  const Blocks& blocks = blocks_.try_emplace(module->path, module->path).first->second;
  CodeMap& code = writer_.code();
  std::vector<LineId>& lines = known->second;
  for (const CodePlace& place : blocks.lines(start - module->bias, own_)) {
    const LineId line =
        code.intern_line(code.intern_function(place.function, place.file), place.line);
    if (std::ranges::find(lines, line) == lines.end()) lines.push_back(line);
  }
  return lines;
}

}  // namespace playprobe
