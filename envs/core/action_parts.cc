#include "playprobe/envs/core/action_parts.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace playprobe {

std::string ActionParts::name(std::span<const std::uint32_t> chosen) const {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const ActionPart& part = parts[i];
    double value = part.low + chosen[i];
    if (part.choices() == 0) {
      const auto place = std::bit_cast<float>(chosen[i]);
      const double share = place > -1 ? (std::min(place, 1.0F) + 1) / 2 : 0;  // NaN too.
      value = part.low + share * (part.high - part.low);
    }
    text += part.before;
    text += part.whole ? std::to_string(std::llround(value)) : fmt::format("{:g}", value);
  }
  return text + after;
}

std::optional<std::vector<double>> ActionParts::read(std::string_view name) const {
  constexpr double kRounding = 1e-5;  // A name has six digits.
  std::vector<double> values;
  for (const ActionPart& part : parts) {
    if (!name.starts_with(part.before)) return std::nullopt;
    name.remove_prefix(part.before.size());
    double value = 0;
    const auto [end, error] = std::from_chars(name.begin(), name.end(), value);
    const double slack = part.whole ? 0 : kRounding * std::abs(value);
    const bool inside = value + slack >= part.low && value - slack <= part.high;
    if (error != std::errc() || !inside || (part.whole && value != std::trunc(value))) {
      return std::nullopt;
    }
    name = {end, name.end()};
    values.push_back(value);
  }
  return !empty() && name == after ? std::optional(values) : std::nullopt;
}

}  // namespace playprobe
