// Reads an agent's settings, which reach it as text, into its own options.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace playprobe {

using AgentSettings = std::map<std::string, std::string>;

// Each reader leaves its field alone if the setting is absent, and throws an Error if it is unfit.
class SettingsReader {
 public:
  SettingsReader(std::string_view agent, AgentSettings settings)
      : agent_(agent), unread_(std::move(settings)) {}

  void number(const std::string& name, float& field, double lowest, double highest);
  void number(const std::string& name, std::uint32_t& field, double lowest, double highest);
  // One to eight, with commas between.
  void numbers(const std::string& name, std::vector<std::uint32_t>& field, double lowest,
               double highest);
  void word(const std::string& name, std::string& field, const std::vector<std::string>& choices);
  void text(const std::string& name, std::string& field) { field = take(name).value_or(field); }
  // Any of the choices, with commas between, or "none". They come out in the order of the choices.
  void words(const std::string& name, std::vector<std::string>& field,
             const std::vector<std::string>& choices);

  // Throws an Error if there is a setting that nothing has read.
  void finish() const;

 private:
  std::optional<std::string> take(const std::string& name);
  double parse(const std::string& name, const std::string& text, double lowest, double highest,
               bool whole) const;
  [[noreturn]] void refuse(const std::string& name, const std::string& wanted,
                           const std::string& text) const;

  std::string agent_;
  AgentSettings unread_;
  std::vector<std::string> known_;
};

}  // namespace playprobe
