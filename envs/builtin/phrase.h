// Small parts that the built-in games put their facts and logs together from.
#pragma once

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/core/facts.h"

namespace playprobe {

// A text with its hash, worked out once.
struct Phrase {
  explicit Phrase(std::string_view words) : text(words), value(Value::text(words)) {}
  std::string text;
  Value value;
};

template <std::size_t Size>
std::vector<Phrase> phrases(const std::string_view (&names)[Size]) {
  return {std::begin(names), std::end(names)};
}

void append(std::string& text, const auto&... parts) { ((text += parts), ...); }

// A name with its words joined by `to` in place of `from`.
inline std::string rejoined(std::string_view name, char from, char to) {
  std::string text(name);
  for (char& letter : text) letter = letter == from ? to : letter;
  return text;
}

}  // namespace playprobe
