#include "playprobe/verify/search/scheduler.h"

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace playprobe {
namespace {

void run_in_step(std::uint32_t threads, const std::function<Task()>& next) {
  while (true) {
    std::vector<std::future<Merge>> batch;
    while (batch.size() < threads) {
      Task task = next();
      if (!task) break;
      batch.push_back(
          std::async(batch.empty() ? std::launch::deferred : std::launch::async, std::move(task)));
    }
    if (batch.empty()) return;
    std::vector<Merge> merges;
    merges.reserve(batch.size());
    for (auto& running : batch) merges.push_back(running.get());
    for (const Merge& merge : merges) merge();
  }
}

void run_freely(std::uint32_t threads, const std::function<Task()>& next) {
  std::mutex mutex;
  std::condition_variable merged;
  std::uint32_t running = 0;
  bool over = false;
  std::exception_ptr failure;
  const auto work = [&] {
    std::unique_lock lock(mutex);
    try {
      while (!over) {
        const Task task = next();
        if (!task && running == 0) break;
        if (!task) {
          merged.wait(lock);
          continue;
        }
        ++running;
        lock.unlock();
        const Merge merge = task();
        lock.lock();
        --running;
        merge();
        merged.notify_all();
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      if (!failure) failure = std::current_exception();
    }
    over = true;
    merged.notify_all();
  };
  {
    std::vector<std::jthread> others;
    for (std::uint32_t i = 1; i < threads; ++i) others.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void run_tasks(std::uint32_t threads, bool in_step, const std::function<Task()>& next) {
  in_step ? run_in_step(threads, next) : run_freely(threads, next);
}

}  // namespace playprobe
