// Actions that are made of several numbers, such as a stick's two axes and a button. A game that
// has them takes every name that they spell, and lists only some.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace playprobe {

struct ActionPart {
  // Among more whole numbers than this, a learner does better to treat them as an axis.
  static constexpr double kMostChoices = 256;

  std::string before;  // What stands before its number in a name.
  double low = 0;
  double high = 0;
  bool whole = false;

  // Zero for an axis.
  std::uint32_t choices() const {
    return whole && high - low < kMostChoices ? static_cast<std::uint32_t>(high - low) + 1 : 0;
  }

  bool operator==(const ActionPart&) const = default;
  void serialize(auto& archive) { archive(before, low, high, whole); }
};

struct ActionParts {
  std::vector<ActionPart> parts;
  std::string after;

  bool empty() const { return parts.empty(); }
  // `chosen` has a word for each part: the number of a choice, or the bits of a float by which -1
  // and 1 are an axis's ends.
  std::string name(std::span<const std::uint32_t> chosen) const;
  // Its numbers, or nothing if it is no action of these parts.
  std::optional<std::vector<double>> read(std::string_view name) const;

  bool operator==(const ActionParts&) const = default;
  void serialize(auto& archive) { archive(parts, after); }
};

}  // namespace playprobe
