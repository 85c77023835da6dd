// What a game did that no game should: a crash, a hang or a broken invariant.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "playprobe/runtime/error.h"

namespace playprobe {

enum class FaultKind : std::uint8_t { kCrash, kHang, kInvariant };

struct Fault {
  FaultKind kind = FaultKind::kCrash;
  // Equal for two faults with the same cause, also in different versions: no line numbers, values
  // or addresses.
  std::string signature;
  std::string summary;  // One line: "KeyError in Furnace.take, furnace.py:88".
  std::string detail;   // A traceback, or the last thing the process wrote.
  bool fatal = false;   // It took the game's process with it.

  bool operator==(const Fault&) const = default;
  void serialize(auto& archive) { archive(kind, signature, summary, detail, fatal); }
};

// Thrown by a Game whose own code failed. The game can still be reset or restored afterwards.
class GameCrash : public std::runtime_error {
 public:
  explicit GameCrash(Fault fault) : std::runtime_error(fault.summary), fault_(std::move(fault)) {}
  const Fault& fault() const { return fault_; }

 private:
  Fault fault_;
};

}  // namespace playprobe
