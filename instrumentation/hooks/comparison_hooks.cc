#include "playprobe/instrumentation/hooks/comparison_hooks.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace playprobe {
namespace {

constexpr std::uint32_t kMostCases = 64;
constexpr unsigned kCaseShift = 56;  // Above every bit that an address uses.

}  // namespace

ComparisonHooks::ComparisonHooks(OwnCode& own, Modules& modules, CodeMap& code,
                                 std::function<void(void*)> listen_all)
    : own_(own), modules_(modules), code_(code), listen_all_(std::move(listen_all)) {
  for (const Module& module : modules_.all()) {
    const auto binary = own.in(module.path) ? Binary::open(module.path) : nullptr;
    if (const auto table = binary ? binary->symbol("playprobe_comparisons_1") : std::nullopt)
      tables_.push_back(std::bit_cast<Table*>(module.bias + *table));
  }
}

void ComparisonHooks::begin(Trace& trace) {
  if (tables_.empty()) return;
  trace.comparisons.reserve(Trace::kMaxComparisons);
  writer_.begin(trace);
  for (Table* table : tables_) *table = {nullptr, this, compare};
}

void ComparisonHooks::compare(std::int64_t left, std::int64_t right, Address from, Kind kind,
                              ComparisonHooks* self) {
  if (kind == Kind::kSwitch) {
    // The number of cases, the value's width, and then each case.
    const auto* cases = std::bit_cast<const std::int64_t*>(right);
    for (std::uint32_t i = 0; i < std::min<std::int64_t>(cases[0], kMostCases); ++i) {
      if (const auto site = self->site_at(from, i))
        self->writer_.add(*site, static_cast<double>(left), static_cast<double>(cases[2 + i]));
    }
  } else if (const auto site = self->site_at(from)) {
    const auto number = [&](std::int64_t bits) {
      return kind == Kind::kReals ? std::bit_cast<double>(bits) : static_cast<double>(bits);
    };
    self->writer_.add(*site, number(left), number(right));
  }
}

std::optional<SiteId> ComparisonHooks::site_at(Address from, std::uint32_t offset) {
  const Address key = from + (Address{offset} << kCaseShift);
  Recent& recent = recent_[(from + offset) % kRecent];
  if (recent.from == key) [[likely]] {
    return recent.site;
  }
  listen_all_(nullptr);
  const auto [known, added] = sites_.try_emplace(key);
  const Module* module = added ? modules_.holding(from) : nullptr;
  if (module != nullptr && own_.in(module->path)) {
    const Address call = from - module->bias - 1;
    const std::vector<CodePlace> places = own_.places(module->path, call);
    if (!places.empty() && places.front().line != 0) {
      known->second =
          code_.intern_site({places.front().file, places.front().line, call * kMostCases + offset});
      writer_.make_room(*known->second);
    }
  }
  recent = {key, known->second};
  listen_all_(__builtin_thread_pointer());
  return recent.site;
}

}  // namespace playprobe
