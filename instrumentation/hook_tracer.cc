#include "playprobe/instrumentation/hook_tracer.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace playprobe {

HookTracer::HookTracer(OwnCode& own, CodeMap& code) : own_(own), writer_(code) {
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
  ++step_;
  top_ = frames_.get();
  last_ = top_ + kFrames - 1;
  *top_ = {std::numeric_limits<Address>::max(), 0, kNoCaller};
  for (Table* table : tables_) *table = {nullptr, this, enter, leave, block};
  listen(__builtin_thread_pointer());
}

void HookTracer::listen(void* thread) {
  for (Table* table : tables_) table->thread = thread;
}

void HookTracer::enter(Address function, Address stack_pointer, HookTracer* self) {
  Frame* top = self->top_;
  while (top->stack_pointer < stack_pointer) [[unlikely]] {
      --top;
    }
  if (top == self->last_) [[unlikely]] {
    return;
  }
  const CallPathId caller = top->path;
  RecentCall& recent = self->recent_calls_[((function >> 4U) + caller * 61ULL) % kRecent];
  top[1] = {stack_pointer, function, recent.path};
  self->top_ = top + 1;
  if (recent.function != function || recent.caller != caller || recent.step != self->step_)
      [[unlikely]] {
    self->record_call(recent, function, top[1]);
  }
}

void HookTracer::leave(Address function, Address stack_pointer, HookTracer* self) {
  Frame* top = self->top_;
  while (top->function != function) [[unlikely]] {
      if (top->stack_pointer > stack_pointer) return;
      --top;
    }
  self->top_ = top - 1;
}

void HookTracer::block(Address start, Address stack_pointer, HookTracer* self) {
  while (self->top_->stack_pointer < stack_pointer) [[unlikely]] {
      --self->top_;
    }
  RecentBlock& recent = self->recent_blocks_[(start >> 3U) % kRecent];
  if (recent.start != start || recent.step != self->step_) [[unlikely]] {
    self->record_block(recent, start);
  }
}

[[gnu::noinline]] void HookTracer::record_call(RecentCall& recent, Address function, Frame& frame) {
  listen(nullptr);  // The game may have its own allocator, with hooks in it.
  const CallPathId caller = (&frame - 1)->path;
  if (recent.function != function || recent.caller != caller) {
    const auto own = function_at(function);
    recent = {function, caller, own ? writer_.path(caller, *own) : caller};
  }
  recent.step = step_;
  frame.path = recent.path;
  if (recent.path != caller) writer_.call(recent.path);
  listen(__builtin_thread_pointer());
}

[[gnu::noinline]] void HookTracer::record_block(RecentBlock& recent, Address start) {
  listen(nullptr);
  recent = {start, step_, recent.start == start ? recent.lines : &lines_at(start)};
  for (const LineId line : *recent.lines) writer_.line(line);
  listen(__builtin_thread_pointer());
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
