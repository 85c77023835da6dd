// Draws batches ahead, each on a thread of its own, so that a GPU need not wait for one thread to
// draw the next. They come out in the order of their seeds, whatever the timing.
#pragma once

#include <deque>
#include <future>

#include "playprobe/agents/ca2/hindsight.h"

namespace playprobe::ca2 {

// Nothing that it is given may change while it lives, but for `random`, which it draws from in
// `next`.
class BatchQueue {
 public:
  // With no threads, a batch is drawn when it is asked for.
  BatchQueue(const Hindsight& hindsight, const Model& model, const Options& options, Random& random,
             std::uint32_t threads)
      : hindsight_(hindsight),
        model_(model),
        options_(options),
        random_(random),
        threads_(threads) {}

  GoalBatch next() {
    if (threads_ == 0) return draw(random_);
    while (coming_.size() <= threads_) {
      coming_.push_back(std::async(std::launch::async, [this, seed = random_.roll()] {
        Random random(seed);
        return draw(random);
      }));
    }
    GoalBatch batch = coming_.front().get();
    coming_.pop_front();
    return batch;
  }

 private:
  GoalBatch draw(Random& random) const {
    GoalBatch batch;
    hindsight_.draw(model_, options_, options_.batch, random, batch);
    return batch;
  }

  const Hindsight& hindsight_;
  const Model& model_;
  const Options& options_;
  Random& random_;
  const std::uint32_t threads_;
  std::deque<std::future<GoalBatch>> coming_;
};

}  // namespace playprobe::ca2
