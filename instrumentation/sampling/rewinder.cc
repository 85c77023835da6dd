#include "playprobe/instrumentation/sampling/rewinder.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <vector>

namespace playprobe {
namespace {

constexpr std::size_t kPage = 4096;
constexpr std::size_t kMaxPages = 16384;
constexpr Address kMaxRegionBytes = Address{16} << 30U;  // Larger is a sanitizer's shadow.

struct PageList {
  std::size_t count;
  std::array<Address, kMaxPages> pages;
};

void* map_memory(std::size_t bytes, int sharing) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

std::vector<Region> private_regions() {
  std::vector<Region> regions;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    Region region;
    std::array<char, 5> mode{};
    // NOLINTNEXTLINE(*-to-number-conversion): the kernel wrote it.
    std::sscanf(line.c_str(), "%lx-%lx %4s", &region.begin, &region.end, mode.data());
    if (mode[1] != 'w' || mode[3] != 'p') continue;
    if (region.end - region.begin > kMaxRegionBytes) throw std::length_error("too much memory");
    regions.push_back(region);
  }
  return regions;
}

// Since a fork, the pages that a process has to itself are those that it has written.
bool list_written(const std::vector<Region>& regions, std::span<const Region> spared,
                  PageList& list) {
  constexpr std::uint64_t kExclusive = std::uint64_t{1} << 56U;
  constexpr std::uint64_t kOfFile = std::uint64_t{1} << 61U;
  const int file = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  std::array<std::uint64_t, 4096> entries;
  for (const Region& region : regions) {
    for (Address page = region.begin; page < region.end;) {
      const std::size_t count = std::min(entries.size(), (region.end - page) / kPage);
      const auto bytes = static_cast<ssize_t>(count * sizeof entries[0]);
      const auto offset = static_cast<off_t>(page / kPage * sizeof entries[0]);
      if (pread(file, entries.data(), bytes, offset) != bytes) return false;
      for (std::size_t i = 0; i < count; ++i, page += kPage) {
        const auto holds = [&](const Region& r) { return r.begin < page + kPage && page < r.end; };
        if ((entries[i] & (kExclusive | kOfFile)) != kExclusive) continue;
        if (std::ranges::any_of(spared, holds)) continue;
        if (list.count == kMaxPages) return false;
        list.pages[list.count++] = page;
      }
    }
  }
  return list.count > 0;
}

}  // namespace

Rewinder::Rewinder(const std::function<void()>& work, std::span<const Region> spared) {
  // What is mapped has to stay so.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  auto& list = *static_cast<PageList*>(map_memory(sizeof(PageList), MAP_SHARED));
  static std::vector<Region> regions;  // Freeing it would change the heap after the trial.
  regions = private_regions();

  const pid_t trial = fork();
  if (trial == 0) {
    alarm(1);
    work();
    _exit(list_written(regions, spared, list) ? 0 : 1);
  }
  int status = -1;
  if (trial < 0 || waitpid(trial, &status, 0) != trial || status != 0) {
    throw std::runtime_error("the work cannot be repeated");
  }
  constexpr std::size_t kSize = sizeof(Piece::bytes);
  const std::size_t count = list.count * kPage / kSize;
  const std::span all(static_cast<Piece*>(map_memory(count * sizeof(Piece), MAP_PRIVATE)), count);
  for (std::size_t i = 0; i < count; ++i) {
    all[i].place = std::bit_cast<void*>(list.pages[i * kSize / kPage] + i * kSize % kPage);
    std::memcpy(all[i].bytes.data(), all[i].place, kSize);
  }
  work();
  const auto unchanged = [](const Piece& piece) {
    return std::memcmp(piece.place, piece.bytes.data(), kSize) == 0;
  };
  pieces_ = {all.begin(), std::remove_if(all.begin(), all.end(), unchanged)};
  rewind();
}

void Rewinder::rewind() const {
  for (const Piece& piece : pieces_)
    std::memcpy(piece.place, piece.bytes.data(), piece.bytes.size());
}

}  // namespace playprobe
