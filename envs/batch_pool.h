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

  explicit BatchPool(std::uint32_t parts);
  BatchPool(const BatchPool&) = delete;
  BatchPool& operator=(const BatchPool&) = delete;
  ~BatchPool() { stop(); }

  // Does every part once, then throws what the lowest failing part threw. Part 0 is the caller's,
  // and each other has its own thread, whose cache stays warm. But the caller takes any part that
  // has not begun when it is free, so a thread that finds no core holds nothing up.
  void run(const Work& work);

 private:
  struct alignas(64) Part {
    std::atomic<std::uint32_t> claimed = 0;  // The last round in which it was begun.
    std::exception_ptr failure;
  };

  void serve(std::uint32_t part);
  void attempt(std::uint32_t part, std::uint32_t round);
  void stop();

  // The two counters are on separate cache lines: each is spun on while the other is written.
  alignas(64) std::atomic<std::uint32_t> round_ = 0;
  std::atomic<bool> stopping_ = false;
  const Work* work_ = nullptr;
  std::vector<Part> parts_;
  alignas(64) std::atomic<std::uint32_t> unfinished_ = 0;
  std::vector<std::thread> threads_;
};

}  // namespace playprobe
