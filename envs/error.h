// The two ways things go wrong: the job cannot be done, or the game under test misbehaves.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace playprobe {

// The job cannot be done (exit status 2). The message names the cause and the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The game could not be imported, loaded or started. That is a finding if the old version can be.
class CreationError : public Error {
 public:
  explicit CreationError(const std::string& message)
      : CreationError(message, message.substr(0, std::min({message.find('\n'), message.find("; "),
                                                           message.find(". ")}))) {}
  CreationError(const std::string& message, const std::string& cause)
      : Error(message), cause_(cause) {}

  // The message without its advice.
  std::string cause() const { return cause_.what(); }

 private:
  std::runtime_error cause_;  // Unlike a string, it is copied without throwing.
};

enum class FaultKind : std::uint8_t { kCrash, kHang, kInvariant };

// Something a game did that no game should.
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
