// Undoes, over and over, what one piece of work does to this process's memory.
//
// It is for a forked process that will be thrown away: one thread, and no files that matter. The
// work has to write the same each time, which it does if nothing else allocates between.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>

#include "playprobe/instrumentation/symbols/modules.h"

namespace playprobe {

class Rewinder {
 public:
  // Tries the work in a further fork, to see which pages it writes, then here, to see which bytes.
  // Those in `spared`, which has to include the stack, are left alone. Throws if that fails.
  Rewinder(const std::function<void()>& work, std::span<const Region> spared);

  void rewind() const;

 private:
  struct Piece {
    void* place;
    std::array<std::byte, 64> bytes;
  };

  std::span<Piece> pieces_;  // Not on the heap, which is being rewound, and never given back.
};

}  // namespace playprobe
