// What an ELF file's symbols and DWARF say of its code. Addresses are those within the file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace playprobe {

using Address = std::uint64_t;

// Without debug information there is only the function.
struct CodePlace {
  std::string function;  // With its scopes and without its types, so that two builds agree.
  std::string file;      // Where it was when it was compiled.
  std::uint32_t line = 0;
};

// How to find a frame's caller. The frame's base is the caller's stack pointer.
struct FrameRule {
  enum class Base : std::uint8_t { kOutermost, kStackPointer, kFramePointer, kBehindFramePointer };
  enum class Saved : std::uint8_t { kNot, kFromBase, kFromFramePointer };

  Base base = Base::kStackPointer;  // The defaults hold at a function's first instruction.
  std::int32_t base_offset = 8;
  Saved saved = Saved::kNot;  // Where the caller's frame pointer is.
  std::int32_t saved_offset = 0;
};

inline constexpr std::string_view kNoSymbols =
    "this playprobe was built without elfutils, so it cannot name compiled functions: install "
    "libdw-dev, then playprobe again";

// Reads lazily, one source file's share at a time. Any thread may use it.
class Binary {
 public:
  // The same object for as long as the file is unchanged. Null if it cannot be read.
  static std::shared_ptr<Binary> open(const std::string& path);
  // Whether this build of playprobe can read any.
  static bool supported();

  virtual ~Binary() = default;

  virtual bool stripped() = 0;
  // The files that were compiled into it with debug information.
  virtual std::vector<std::string> sources() = 0;
  virtual std::optional<Address> symbol(std::string_view name) = 0;
  // The address after each direct call of `function`, rising.
  virtual std::vector<Address> calls_of(Address function) = 0;

  // The functions that an instruction belongs to: an inlined one first, then those around it.
  virtual std::vector<CodePlace> places(Address address) = 0;
  // `begin`, and each address at which a line begins before `end` and the end of the function.
  virtual std::vector<Address> statements(Address begin, Address end) = 0;
  virtual std::vector<Address> all_statements() = 0;
  virtual FrameRule frame_rule(Address address) = 0;
};

// "ns::Stove::take" for "ns::Stove<int>::take(int) const [clone .cold]" or its mangled form.
std::string plain_name(std::string_view name);

}  // namespace playprobe
