// The scope macro: one line at the top of a function records each call to it, on CPU or GPU.
//
//   void open_door(auto& tracer, Door& door) {
//     PLAYPROBE_SCOPE(tracer);
//     ...
//
// Entering the function stores one word, whose function part is known at compile time. Names stay
// on the host, where a ScopeDecoder turns those words into a Trace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "playprobe/runtime/hash.h"
#include "playprobe/runtime/host_device.h"

namespace playprobe {

// Stands for a function's name and file, so it is the same in every build. Its low bits are zero.
using FunctionKey = std::uint32_t;
// One function entered: its key, plus the number of traced functions that were then running. In
// a list of calls, the caller of each is the nearest earlier one that is less deep.
using Call = std::uint32_t;

inline constexpr std::uint32_t kMaxCallDepth = 63;  // Deeper calls are recorded as this deep.

PLAYPROBE_HD constexpr Call make_call(FunctionKey key, std::uint32_t depth) {
  return key | (depth < kMaxCallDepth ? depth : kMaxCallDepth);
}
PLAYPROBE_HD constexpr FunctionKey key_of(Call call) { return call & ~kMaxCallDepth; }
PLAYPROBE_HD constexpr std::uint32_t depth_of(Call call) { return call & kMaxCallDepth; }

constexpr FunctionKey function_key(std::string_view name, std::string_view file) {
  return key_of(static_cast<Call>(mix(hash_text(file), hash_text(name))));
}

// Writes one step's calls into a buffer that it does not own. Keep it in a local variable: the
// compiler then works out most depths and capacity checks while it inlines.
template <std::uint32_t Capacity>
class Tracer {
 public:
  PLAYPROBE_HD explicit Tracer(Call* calls) : calls_(calls) {}

  PLAYPROBE_HD void enter(FunctionKey key) {
    if (entered_ < Capacity) calls_[entered_] = make_call(key, depth_);
    ++entered_;
    ++depth_;
  }
  PLAYPROBE_HD void leave() { --depth_; }

  PLAYPROBE_HD std::uint32_t size() const { return overflow() ? Capacity : entered_; }
  PLAYPROBE_HD bool overflow() const { return entered_ > Capacity; }

 private:
  Call* calls_;
  std::uint32_t entered_ = 0;
  std::uint32_t depth_ = 0;
};

// Takes the place of a Tracer to compile tracing out.
struct NoTracer {
  PLAYPROBE_HD explicit NoTracer(Call* /*calls*/ = nullptr) {}
  PLAYPROBE_HD void enter(FunctionKey /*key*/) {}
  PLAYPROBE_HD void leave() {}
  PLAYPROBE_HD std::uint32_t size() const { return 0; }
  PLAYPROBE_HD bool overflow() const { return false; }
};

namespace scope_detail {

template <class AnyTracer>
class Guard {
 public:
  PLAYPROBE_HD Guard(AnyTracer& tracer, FunctionKey key) : tracer_(tracer) { tracer_.enter(key); }
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  PLAYPROBE_HD ~Guard() { tracer_.leave(); }

 private:
  AnyTracer& tracer_;
};

// A string that can be a template argument.
template <std::size_t Size>
struct Text {
  PLAYPROBE_HD constexpr explicit Text(const char* text) {
    for (std::size_t i = 0; i < Size; ++i) characters[i] = text[i];
  }
  char characters[Size] = {};
};

// A path without the part that depends on where the build took place. Stored models and accepted
// findings know a built-in game's file as "envs/GAME/FILE", so that is what it is called.
class PortablePath {
 public:
  constexpr explicit PortablePath(std::string_view path) {
    constexpr std::string_view kRoot = "playprobe/";
    constexpr std::string_view kBuiltin = "envs/builtin/";
    const std::size_t root = path.rfind(kRoot);
    path.remove_prefix(root == std::string_view::npos ? path.rfind('/') + 1 : root + kRoot.size());
    if (path.starts_with(kBuiltin)) {
      append("envs/");
      path.remove_prefix(kBuiltin.size());
    }
    append(path);
  }
  constexpr std::string_view text() const { return {characters_, size_}; }

 private:
  constexpr void append(std::string_view more) {
    for (const char c : more.substr(0, sizeof characters_ - size_)) characters_[size_++] = c;
  }

  char characters_[256] = {};  // The longest name that a file can have.
  std::size_t size_ = 0;
};

bool announce(std::string_view name, std::string_view file);

template <Text Name, Text Path>
struct Site {
  static constexpr FunctionKey kKey =
      function_key(Name.characters, PortablePath(Path.characters).text());
  // Initialised when the program loads, so a function is known before it first runs, and also if
  // it only ever runs on a GPU.
  static inline const bool kAnnounced =
      announce(Name.characters, PortablePath(Path.characters).text());
};

}  // namespace scope_detail
}  // namespace playprobe

#ifdef __CUDA_ARCH__
#define PLAYPROBE_ANNOUNCE_SCOPE
#else
#define PLAYPROBE_ANNOUNCE_SCOPE static_cast<void>(&PlayprobeSite::kAnnounced)
#endif

// Records the enclosing function in `tracer`, a Tracer or a NoTracer.
#define PLAYPROBE_SCOPE(tracer)                                                                    \
  using PlayprobeSite =                                                                            \
      ::playprobe::scope_detail::Site<::playprobe::scope_detail::Text<sizeof(__func__)>(__func__), \
                                      ::playprobe::scope_detail::Text<sizeof(__FILE__)>(           \
                                          __FILE__)>;                                              \
  PLAYPROBE_ANNOUNCE_SCOPE;                                                                        \
  const ::playprobe::scope_detail::Guard playprobe_scope(tracer, PlayprobeSite::kKey)

// The key of the enclosing function, below its PLAYPROBE_SCOPE.
#define PLAYPROBE_THIS_FUNCTION PlayprobeSite::kKey
