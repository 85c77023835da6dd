// Threads that live as long as their batch, because a step is over sooner than a thread can start.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace playprobe {

class BatchPool {
 public:
  using Work = std::function<void(std::uint32_t part)>;

  // The caller of `run` counts as one of the threads.
  BatchPool(std::uint32_t threads, std::uint32_t parts);
  BatchPool(const BatchPool&) = delete;
  BatchPool& operator=(const BatchPool&) = delete;
  ~BatchPool() { stop(); }

  // Does every part once, then throws what the lowest failing part threw. Each thread has its own
  // range of parts, so that its cache stays warm. When through with those it takes others from the
  // far ends of their ranges, so a thread that is slow or finds no core holds little up.
  void run(const Work& work);

 private:
  struct alignas(64) Part {
    std::atomic<std::uint32_t> claimed = 0;  // The last round in which it was begun.
    std::exception_ptr failure;
  };

  void serve(std::uint32_t thread);
  void take_parts(std::uint32_t thread, std::uint32_t round);
  bool attempt(std::uint32_t part, std::uint32_t round);
  void stop();

  // The two counters are on separate cache lines: each is spun on while the other is written.
  alignas(64) std::atomic<std::uint32_t> round_ = 0;
  std::atomic<bool> stopping_ = false;
  const Work* work_ = nullptr;
  std::uint32_t thread_count_;
  std::vector<Part> parts_;
  alignas(64) std::atomic<std::uint32_t> unfinished_ = 0;
  std::vector<std::thread> threads_;
};

}  // namespace playprobe
