// Interrupts one thread at a steady rate, and says afterwards where it was each time.
//
// The signal handler only copies three registers and the stack into memory that was set aside, so
// it is safe anywhere: inside malloc, the loader or a throw. Stacks are unwound from those copies.
#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>

#include "playprobe/instrumentation/symbols/modules.h"

namespace playprobe {

// For each frame an address within the instruction that it was running, innermost first.
using SampledStack = std::vector<Address>;

class alignas(4096) Sampler {
 public:
  static Sampler& of_this_thread();
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  ~Sampler();

  // The timer runs on between steps, so that a step far shorter than its period gets its fair
  // share.
  void start(std::uint32_t per_second);
  // From `open` to `close`, the functions that the caller calls are sampled.
  void open();
  void close() { base_.store(0, std::memory_order_release); }
  // Hands over each sample since the last time. False if there was no room for some.
  bool drain(const std::function<void(const SampledStack&)>& use);
  // All that `open`, `close` and the handler write to, on pages that hold nothing else.
  std::array<Region, 2> memory() const;

 private:
  struct Sample;

  static constexpr std::size_t kBufferWords = std::size_t{2} << 20U;

  Sampler();
  static void on_signal(int signal, siginfo_t* info, void* context);
  void make_timer();
  void set_timer(std::uint32_t per_second);
  void take(const mcontext_t& registers);
  void unwind(const Sample& sample);
  FrameRule rule_at(Address address);

  std::optional<timer_t> timer_;
  std::uint64_t forks_ = 0;  // A child process has none of its parent's timers.
  Address stack_begin_ = 0;
  Address stack_end_ = 0;

  // Shared with the handler, which runs on the same thread.
  std::atomic<Address> base_ = 0;  // Zero between steps.
  std::atomic<std::uint32_t> per_second_ = 0;
  std::atomic<std::uint32_t> idle_ = 0;
  std::atomic<std::size_t> used_ = 0;
  std::atomic<bool> full_ = false;

  Modules modules_;
  std::unordered_map<Address, FrameRule> rules_;
  SampledStack stack_;
  std::array<std::uint64_t, kBufferWords> words_;
};

}  // namespace playprobe
