// What a game is doing right now, kept in memory that another process can read after it has died.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "playprobe/envs/core/game.h"

namespace playprobe {

inline constexpr std::uint32_t kMaxEpisodeSteps = 100'000;

struct Journal {
  enum class Call : std::uint32_t { kNone, kStep, kOther };

  std::atomic<std::uint64_t> calls;  // Rises with every call into the game.
  std::atomic<Call> call;
  std::uint64_t steps;  // In all episodes together.
  Seed seed;
  std::uint32_t length;
  std::array<ActionId, kMaxEpisodeSteps> actions;  // The last is the one being played.

  void write_route(Seed route_seed, std::span<const ActionId> route) {
    seed = route_seed;
    length = static_cast<std::uint32_t>(route.size());
    std::copy(route.begin(), route.end(), actions.begin());
  }
  void append(ActionId action) {
    actions[length++] = action;
    ++steps;
  }

  // Marks a call into the game for as long as it lives.
  class Entry {
   public:
    Entry(Journal* journal, Call kind) : journal_(journal) {
      if (journal_ == nullptr) return;
      journal_->calls.store(journal_->calls.load(std::memory_order_relaxed) + 1,
                            std::memory_order_relaxed);
      journal_->call.store(kind, std::memory_order_release);
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      if (journal_ != nullptr) journal_->call.store(Call::kNone, std::memory_order_release);
    }

   private:
    Journal* journal_;
  };
};

}  // namespace playprobe
