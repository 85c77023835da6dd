// Snapshots by key within a fixed amount of memory. The one unused for longest goes first.
#pragma once

#include <cstddef>
#include <list>
#include <string>
#include <unordered_map>
#include <utility>

#include "playprobe/runtime/hash.h"

namespace playprobe {

class SnapshotCache {
 public:
  explicit SnapshotCache(std::size_t capacity_bytes) : capacity_(capacity_bytes) {}

  // Counts as a use. The pointer is good until the next `add`.
  const std::string* find(Hash key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.end(), entries_, found->second);
    return &found->second->second;
  }

  void add(Hash key, std::string snapshot) {
    if (find(key) != nullptr) return;
    size_ += snapshot.size() + kOverhead;
    index_[key] = entries_.emplace(entries_.end(), key, std::move(snapshot));
    while (size_ > capacity_ && !entries_.empty()) {
      size_ -= entries_.front().second.size() + kOverhead;
      index_.erase(entries_.front().first);
      entries_.pop_front();
    }
  }

  // Makes an entry the first to go.
  void demote(Hash key) {
    const auto found = index_.find(key);
    if (found != index_.end()) entries_.splice(entries_.begin(), entries_, found->second);
  }

 private:
  using Entries = std::list<std::pair<Hash, std::string>>;
  // Generous, so that a cache of tiny snapshots also fills and stops growing early in a run.
  static constexpr std::size_t kOverhead = 4096;

  std::size_t capacity_;
  std::size_t size_ = 0;
  Entries entries_;
  std::unordered_map<Hash, Entries::iterator> index_;
};

}  // namespace playprobe
