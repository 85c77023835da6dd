// Hashes that are the same in every process and release, so that they can be exchanged and stored.
#pragma once

#include <cstdint>
#include <string_view>

namespace playprobe {

using Hash = std::uint64_t;

// The hash of `value` following whatever `hash` already stands for.
constexpr Hash mix(Hash hash, std::uint64_t value) {
  hash = (hash ^ (hash >> 29U)) * 0x9e3779b97f4a7c15ULL + value + 1;
  hash = (hash ^ (hash >> 32U)) * 0xd6e8feb86659fd93ULL;
  return hash ^ (hash >> 32U);
}

constexpr Hash hash_text(std::string_view text) {
  Hash hash = 0xcbf29ce484222325ULL;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3ULL;
  return hash;
}

}  // namespace playprobe
