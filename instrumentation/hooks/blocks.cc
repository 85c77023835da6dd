#include "playprobe/instrumentation/hooks/blocks.h"

#include <algorithm>
#include <limits>

namespace playprobe {

Blocks::Blocks(std::string library)
    : library_(std::move(library)), binary_(Binary::open(library_)) {
  if (const auto hook = binary_ ? binary_->symbol("__sanitizer_cov_trace_pc") : std::nullopt) {
    starts_ = binary_->calls_of(*hook);
  }
}

std::vector<CodePlace> Blocks::lines(Address start, OwnCode& own) const {
  constexpr Address kCallBytes = 5;
  auto next = std::ranges::lower_bound(starts_, start);
  if (next == starts_.end() || *next != start) return {};
  const Address end =
      ++next == starts_.end() ? std::numeric_limits<Address>::max() : *next - kCallBytes;
  return lines_at(binary_->statements(start, end), own);
}

std::vector<CodePlace> Blocks::all_lines(OwnCode& own) const {
  if (starts_.empty() && binary_) return lines_at(binary_->all_statements(), own);
  std::vector<CodePlace> all;
  for (const Address start : starts_) std::ranges::move(lines(start, own), std::back_inserter(all));
  return all;
}

std::vector<CodePlace> Blocks::lines_at(const std::vector<Address>& statements,
                                        OwnCode& own) const {
  std::vector<CodePlace> lines;
  for (const Address statement : statements) {
    // The line that calls an inlined function has run too.
    for (CodePlace& place : own.places(library_, statement)) {
      if (place.line != 0) lines.push_back(std::move(place));
    }
  }
  return lines;
}

}  // namespace playprobe
