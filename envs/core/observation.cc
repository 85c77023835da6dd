#include "playprobe/envs/core/observation.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace playprobe {
namespace {

// Stored models depend on these codes.
constexpr int kLargestExact = 32;
constexpr int kLowestOctave = -4;

std::uint32_t code_of(double number) {
  if (std::abs(number) <= kLargestExact && number == std::trunc(number)) {
    return static_cast<std::uint32_t>(static_cast<int>(number));
  }
  const int octave = 100 + std::max(std::ilogb(number), kLowestOctave);
  return static_cast<std::uint32_t>(number < 0 ? -octave : octave);
}

}  // namespace

void Legend::note(const Facts& facts, const Names& fact_names) {
  constexpr std::uint32_t kMostTexts = 50'000;  // No policy has inputs for more.
  for (; named_ < fact_names.size(); ++named_) names.intern(fact_names[named_]);
  if (texts.size() >= kMostTexts) return;
  for (const auto& [id, value] : facts.all()) {
    if (value.is_text() && spelled_.insert(value.bits).second) {
      texts.intern(std::get<std::string>(facts.literal(id)));
    }
  }
}

Reading reading_of(std::uint32_t name, double number) {
  return {name, code_of(number), number == 1 ? 0 : static_cast<float>(number)};
}

void read_facts(const Facts& facts, const Names& names, std::vector<Reading>& readings) {
  readings.clear();
  for (const auto& [id, value] : facts.all()) {
    if (id <= kTruncated) continue;
    const std::uint32_t name = reading_name(names.hash(id));
    if (value.is_text()) {
      readings.push_back({name, static_cast<std::uint32_t>(value.hash()), 0});
    } else if (const double x = value.number(); std::abs(x) <= std::numeric_limits<float>::max()) {
      readings.push_back(reading_of(name, x));
    }
  }
}

void read_bytes(std::span<const std::uint8_t> bytes, std::vector<Reading>& readings) {
  readings.clear();
  for (std::uint32_t place = 0; place < bytes.size(); ++place) {
    if (bytes[place] != 0) readings.push_back({place, bytes[place], 0});
  }
}

}  // namespace playprobe
