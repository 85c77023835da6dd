#include "playprobe/envs/batch/thread_pool.h"

#include <chrono>
#include <utility>

namespace playprobe {
namespace {

// Waking a sleeping thread takes about as long as a whole step, so a waiter spins first. It gives
// up soon enough to leave the core to a learner that is busy between steps.
constexpr std::chrono::microseconds kSpinTime(100);

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

// Returns once `counter` is no longer `old`.
void await_change(const std::atomic<std::uint32_t>& counter, std::uint32_t old) {
  const auto patience = std::chrono::steady_clock::now() + kSpinTime;
  do {
    for (int i = 0; i < 128; ++i) {
      if (counter.load(std::memory_order_acquire) != old) return;
      relax();
    }
    std::this_thread::yield();  // In case the thread that we wait for needs this core.
  } while (std::chrono::steady_clock::now() < patience);
  counter.wait(old, std::memory_order_acquire);
}

}  // namespace

BatchPool::BatchPool(std::uint32_t threads, std::uint32_t parts)
    : thread_count_(threads), parts_(parts) {
  try {
    for (std::uint32_t thread = 1; thread < threads; ++thread) {
      threads_.emplace_back([this, thread] { serve(thread); });
    }
  } catch (...) {
    stop();
    throw;
  }
}

void BatchPool::run(const Work& work) {
  work_ = &work;
  unfinished_.store(static_cast<std::uint32_t>(parts_.size()), std::memory_order_relaxed);
  const std::uint32_t round = ++round_;
  round_.notify_all();
  take_parts(0, round);
  while (const std::uint32_t left = unfinished_.load(std::memory_order_acquire)) {
    await_change(unfinished_, left);
  }

  std::exception_ptr first;
  for (Part& part : parts_) {
    if (part.failure == nullptr) continue;
    const std::exception_ptr failure = std::exchange(part.failure, nullptr);
    if (first == nullptr) first = failure;
  }
  if (first != nullptr) std::rethrow_exception(first);
}

void BatchPool::serve(std::uint32_t thread) {
  for (std::uint32_t round = 0;;) {
    await_change(round_, round);
    round = round_;
    if (stopping_) return;
    take_parts(thread, round);
  }
}

void BatchPool::take_parts(std::uint32_t thread, std::uint32_t round) {
  const auto edge = [&](std::uint32_t owner) {
    return static_cast<std::uint32_t>(parts_.size() * owner / thread_count_);
  };
  // A part that is already claimed means that someone else is seeing to the rest of its range.
  std::uint32_t done = 0;
  for (auto part = edge(thread); part < edge(thread + 1) && attempt(part, round); ++part) ++done;
  for (std::uint32_t i = 1; i < thread_count_; ++i) {
    const std::uint32_t owner = (thread + i) % thread_count_;
    for (auto end = edge(owner + 1); end > edge(owner) && attempt(end - 1, round); --end) ++done;
  }
  if (done != 0 && (unfinished_ -= done) == 0) unfinished_.notify_one();
}

// A thread that comes late, even by many rounds, fails to claim the part and touches nothing else.
bool BatchPool::attempt(std::uint32_t part, std::uint32_t round) {
  std::uint32_t previous = round - 1;
  if (!parts_[part].claimed.compare_exchange_strong(previous, round)) return false;
  try {
    (*work_)(part);
  } catch (...) {
    parts_[part].failure = std::current_exception();
  }
  return true;
}

void BatchPool::stop() {
  stopping_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

}  // namespace playprobe
