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

void read_facts(const Facts& facts, const Names& names, std::vector<Reading>& readings) {
  readings.clear();
  for (const auto& [id, value] : facts.all()) {
    if (id <= kTruncated) continue;
    const auto name = static_cast<std::uint32_t>(mix(names.hash(id), 0));
    if (value.is_text()) {
      readings.push_back({name, static_cast<std::uint32_t>(value.hash()), 0});
    } else if (const double x = value.number(); std::abs(x) <= std::numeric_limits<float>::max()) {
      readings.push_back({name, code_of(x), x == 1 ? 0 : static_cast<float>(x)});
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
