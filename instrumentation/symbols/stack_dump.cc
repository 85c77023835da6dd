#include "playprobe/instrumentation/symbols/stack_dump.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

asm(R"(
  .pushsection .text
  .globl playprobe_call_apart
  .type playprobe_call_apart,@function
playprobe_call_apart:
  .cfi_startproc
  .cfi_undefined rip
  subq $8,%rsp
  .cfi_adjust_cfa_offset 8
  movq %rdi,%rax
  movq %rsi,%rdi
  callq *%rax
  addq $8,%rsp
  .cfi_adjust_cfa_offset -8
  ret
  .cfi_endproc
  .size playprobe_call_apart,.-playprobe_call_apart
  .popsection
)");

extern "C" void playprobe_call_apart(void (*function)(void*), void* argument);

namespace playprobe {
namespace {

constexpr std::array kFatalSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
constexpr int kMaxFrames = 64;

// Null while no dump is wanted. It is never freed, since exit() runs destructors first.
std::atomic<const std::string*> heading = nullptr;
std::atomic<bool> apart = false;

void say(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

// Nothing here allocates, since the heap may be what broke. Frames before `innermost` are ours.
void dump(std::string_view title, const void* innermost) {
  const std::string* folders = heading.exchange(nullptr);
  if (folders == nullptr) return;
  say(*folders);
  say(title);
  say("\n");
  std::array<void*, kMaxFrames> frames{};
  auto* const end = frames.begin() + backtrace(frames.data(), kMaxFrames);
  auto* const found = std::find(frames.begin(), end, innermost);
  auto* const first = found == end ? frames.begin() : found;
  for (auto* frame = first; frame != end; ++frame) {
    Dl_info info;
    link_map* module = nullptr;
    if (dladdr1(*frame, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) continue;
    // The others are return addresses, which may belong to the line after the call.
    const auto address = std::bit_cast<std::uintptr_t>(*frame) - (frame == found ? 0 : 1);
    std::array<char, 1024> line{};
    std::snprintf(line.data(), line.size(), "    #%td 0x%lx (%s+0x%lx)\n", frame - first, address,
                  module->l_name, address - module->l_addr);
    say(line.data());
  }
}

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  constexpr greg_t kNear = 64 << 10;
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto touched = std::bit_cast<greg_t>(info->si_addr);
  const bool memory = signal == SIGSEGV && info->si_code > 0;
  if (memory && touched == registers[REG_RIP]) {  // A call through a bad pointer: blame the caller.
    registers[REG_RIP] = *std::bit_cast<const greg_t*>(registers[REG_RSP]) - 1;
    registers[REG_RSP] += sizeof(greg_t);
  }
  const bool overflow = memory && std::abs(touched - registers[REG_RSP]) < kNear;
  dump(overflow ? kDumpOverflow : kDumpStart, std::bit_cast<void*>(registers[REG_RIP]));
  raise(signal);
}

}  // namespace

void dump_stack_at_death(const std::vector<std::filesystem::path>& folders) {
  static std::array<char, std::size_t{256} << 10U> spare_stack;
  [[maybe_unused]] static const int registered = std::atexit([] {
    if (apart) dump(kDumpStart, nullptr);
  });
  static std::string* text = new std::string;
  text->assign(1, '\n');
  for (const auto& folder : folders) text->append(kDumpFolder).append(folder).append("\n");
  heading = text;

  std::array<void*, 1> frames{};
  backtrace(frames.data(), 1);  // Its first call loads the unwinder.
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER);
  sigaddset(&action.sa_mask, SIGPROF);
  for (const int signal : kFatalSignals) sigaction(signal, &action, nullptr);
}

void call_apart(void (*function)(void*), void* argument) {
  apart.store(true, std::memory_order_relaxed);
  playprobe_call_apart(function, argument);
  apart.store(false, std::memory_order_relaxed);
}

void stop_dumping_stack() { heading = nullptr; }

}  // namespace playprobe
