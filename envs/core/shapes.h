// The names of the facts that stand for what values alone leave out: since a fact that is absent is
// zero, `[0, 0]` would be `[]`, and `None` would be 0.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace playprobe {

inline std::string length_fact(std::string_view list) { return "len(" + std::string(list) + ")"; }
inline std::string none_fact(std::string_view fact) { return std::string(fact) + " is None"; }

// "bag" for "len(bag)".
inline std::optional<std::string_view> list_measured_by(std::string_view fact) {
  if (!fact.starts_with("len(") || !fact.ends_with(')')) return std::nullopt;
  return fact.substr(4, fact.size() - 5);
}

// "held" for "held is None", and "bag" for "len(bag)". Nothing for any other fact.
inline std::optional<std::string_view> subject_of_shape(std::string_view fact) {
  constexpr std::string_view kNone = " is None";
  if (fact.ends_with(kNone)) return fact.substr(0, fact.size() - kNone.size());
  return list_measured_by(fact);
}

}  // namespace playprobe
