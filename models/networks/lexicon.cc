#include "playprobe/models/networks/lexicon.h"

#include <algorithm>
#include <cmath>

namespace playprobe {
namespace {

constexpr double kMemory = 1e6;  // Amounts, after which the oldest start to fade.
constexpr double kMaxDeviations = 5;
constexpr float kUsualReadings = 16;
constexpr float kFewestReadings = 3;  // A game that shows fewer at first is likely to show more.

std::uint64_t key(std::uint32_t name, std::uint32_t code) {
  return std::uint64_t{name} << 32U | code;
}

}  // namespace

std::optional<std::uint32_t> Lexicon::find(std::uint32_t name, std::uint32_t code) const {
  const auto found = slots_.find(key(name, code));
  return found == slots_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint32_t> Lexicon::slot(std::uint32_t name, std::uint32_t code, bool learning) {
  if (const auto found = find(name, code)) return found;
  if (!learning || size() == capacity_ || codes_[name] == kMaxCodes) return std::nullopt;
  ++codes_[name];
  slots_.emplace(key(name, code), size());
  words_.push_back({name, code});
  return size() - 1;
}

std::uint32_t Lexicon::encode(std::span<const Reading> readings, bool learning, Feature* out) {
  std::uint32_t count = 0;
  for (const Reading& reading : readings) {
    if (const auto on = slot(reading.name, reading.code, learning)) out[count++] = {*on, unit_};
    const auto measured =
        reading.amount == 0 ? std::nullopt : slot(reading.name, kAmount, learning);
    if (!measured) continue;
    Word& usual = words_[*measured];
    const double before = reading.amount - usual.mean;
    if (learning) {
      usual.count = std::min(usual.count + 1, kMemory);
      usual.mean += before / usual.count;
      usual.variance += (before * (reading.amount - usual.mean) - usual.variance) / usual.count;
    }
    if (usual.variance <= 0) continue;
    const double apart = (reading.amount - usual.mean) / std::sqrt(usual.variance);
    out[count++] = {*measured,
                    unit_ * static_cast<float>(std::clamp(apart, -kMaxDeviations, kMaxDeviations))};
  }
  return count;
}

void Lexicon::expect(std::size_t readings_at_once) {
  unit_ =
      std::sqrt(kUsualReadings / std::max(kFewestReadings, static_cast<float>(readings_at_once)));
}

void Lexicon::index() {
  slots_.clear();
  codes_.clear();
  for (std::uint32_t place = 0; place < size(); ++place) {
    slots_.emplace(key(words_[place].name, words_[place].code), place);
    ++codes_[words_[place].name];
  }
}

}  // namespace playprobe
