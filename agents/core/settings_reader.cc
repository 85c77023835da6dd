#include "playprobe/agents/core/settings_reader.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "playprobe/runtime/error.h"

namespace playprobe {
namespace {

std::vector<std::string> split(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == '+'; }, ' ');
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

bool holds(const std::vector<std::string>& words, const std::string& word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace

void SettingsReader::number(const std::string& name, float& field, double lowest, double highest) {
  if (const auto text = take(name)) {
    field = static_cast<float>(parse(name, *text, lowest, highest, /*whole=*/false));
  }
}

void SettingsReader::number(const std::string& name, std::uint32_t& field, double lowest,
                            double highest) {
  if (const auto text = take(name)) {
    field = static_cast<std::uint32_t>(parse(name, *text, lowest, highest, /*whole=*/true));
  }
}

void SettingsReader::numbers(const std::string& name, std::vector<std::uint32_t>& field,
                             double lowest, double highest) {
  const auto text = take(name);
  if (!text) return;
  field.clear();
  for (const std::string& part : split(*text)) {
    field.push_back(static_cast<std::uint32_t>(parse(name, part, lowest, highest, /*whole=*/true)));
  }
  if (field.empty() || field.size() > 8) refuse(name, "one to eight numbers, such as 64,64", *text);
}

void SettingsReader::word(const std::string& name, std::string& field,
                          const std::vector<std::string>& choices) {
  const auto text = take(name);
  if (!text) return;
  if (!holds(choices, *text))
    refuse(name, fmt::format("one of {}", fmt::join(choices, ", ")), *text);
  field = *text;
}

void SettingsReader::words(const std::string& name, std::vector<std::string>& field,
                           const std::vector<std::string>& choices) {
  const auto text = take(name);
  if (!text) return;
  const std::vector<std::string> given = split(*text);
  const auto known = [&](const std::string& word) { return holds(choices, word); };
  if (*text != "none" && (given.empty() || !std::all_of(given.begin(), given.end(), known))) {
    refuse(name, fmt::format("none, or any of {}", fmt::join(choices, ", ")), *text);
  }
  field = choices;
  std::erase_if(field, [&](const std::string& choice) { return !holds(given, choice); });
}

void SettingsReader::finish() const {
  if (unread_.empty()) return;
  throw Error(fmt::format("{} has no setting '{}'; it has {}", agent_, unread_.begin()->first,
                          known_.empty() ? "none" : fmt::to_string(fmt::join(known_, ", "))));
}

std::optional<std::string> SettingsReader::take(const std::string& name) {
  known_.push_back(name);
  auto entry = unread_.extract(name);
  if (entry.empty()) return std::nullopt;
  return std::move(entry.mapped());
}

double SettingsReader::parse(const std::string& name, const std::string& text, double lowest,
                             double highest, bool whole) const {
  double value = NAN;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, value).ptr != end || !(value >= lowest) ||
      value > highest || (whole && value != std::trunc(value))) {
    refuse(name, fmt::format("a {}number from {} to {}", whole ? "whole " : "", lowest, highest),
           text);
  }
  return value;
}

void SettingsReader::refuse(const std::string& name, const std::string& wanted,
                            const std::string& text) const {
  throw Error(fmt::format("{}'s {} must be {}, not '{}'", agent_, name, wanted, text));
}

}  // namespace playprobe
