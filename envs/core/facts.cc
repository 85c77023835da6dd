#include "playprobe/envs/core/facts.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

namespace playprobe {
namespace {

constexpr double kRelativeTolerance = 1e-6;
constexpr double kAbsoluteTolerance = 1e-9;

// What doubles lose to rounding in some thousands of operations, as a share of their size.
constexpr double kDoubleRounding = 1e-12;
// However large the step, a gap of this size can be seen in a price.
constexpr double kLargestUnseenGap = 1e-3;
// A float32 has seven digits in all, so its rounding can be a good share of a small step.
constexpr double kSingleRoundingOfStep = 0.1;

bool may_be_single(double x) { return static_cast<float>(x) == x && x != std::trunc(x); }

bool before_id(const Fact& fact, FactId id) { return fact.id < id; }

}  // namespace

Value Value::of(const Literal& literal) {
  if (const auto* n = std::get_if<std::int64_t>(&literal)) return integer(*n);
  if (const auto* x = std::get_if<double>(&literal)) return real(*x);
  return text(std::get<std::string>(literal));
}

bool same(Value a, Value b) {
  if (a == b) return true;
  if (a.is_text() || b.is_text()) return false;
  if (a.kind == Value::Kind::kInteger && b.kind == Value::Kind::kInteger) return false;
  const double x = a.number();
  const double y = b.number();
  if (!std::isfinite(x) || !std::isfinite(y)) return std::isnan(x) && std::isnan(y);
  return std::abs(x - y) <=
         std::max(kAbsoluteTolerance, kRelativeTolerance * std::max(std::abs(x), std::abs(y)));
}

bool same_result(const Transition& a, const Transition& b) {
  if (a.after == b.after) return true;
  if (!same(a.after, b.after)) return false;
  const auto start = [](Value value) {
    return value.is_text() || !std::isfinite(value.number()) ? 0 : value.number();
  };
  const double x = start(a.after);
  const double y = start(b.after);
  const double step = std::max(std::abs(x - start(a.before)), std::abs(y - start(b.before)));
  const double share =
      may_be_single(x) || may_be_single(y) ? kSingleRoundingOfStep : kRelativeTolerance;
  const double of_step = std::min(share * step, kLargestUnseenGap);
  const double inherited =
      same(a.before, b.before) ? std::abs(start(a.before) - start(b.before)) : 0;
  return std::abs(x - y) <= inherited + std::max({kAbsoluteTolerance,
                                                  kDoubleRounding * (std::abs(x) + step), of_step});
}

std::string in_full(const Literal& literal) {
  const auto* x = std::get_if<double>(&literal);
  return x != nullptr ? fmt::format("{}", *x) : to_string(literal);
}

std::string to_string(const Literal& literal) {
  if (const auto* n = std::get_if<std::int64_t>(&literal)) return std::to_string(*n);
  if (const auto* x = std::get_if<double>(&literal)) return fmt::format("{:.7g}", *x);
  return "'" + std::get<std::string>(literal) + "'";
}

void Facts::set_text(FactId id, std::string_view text, Value value) {
  set(id, value);
  spellings_.push_back({id, static_cast<std::uint32_t>(characters_.size()),
                        static_cast<std::uint32_t>(text.size())});
  characters_ += text;
}

void Facts::set_literal(FactId id, const Literal& literal) {
  if (const auto* text = std::get_if<std::string>(&literal)) {
    set_text(id, *text);
  } else {
    set(id, Value::of(literal));
  }
}

void Facts::merge(const Facts& numbers) {
  const auto added = facts_.insert(facts_.end(), numbers.facts_.begin(), numbers.facts_.end());
  std::ranges::inplace_merge(facts_, added, {}, &Fact::id);
}

void Facts::insert(Fact fact) {
  const auto place = std::lower_bound(facts_.begin(), facts_.end(), fact.id, before_id);
  if (place != facts_.end() && place->id == fact.id) {
    *place = fact;
  } else {
    facts_.insert(place, fact);
  }
}

Value Facts::operator[](FactId id) const {
  const auto place = std::lower_bound(facts_.begin(), facts_.end(), id, before_id);
  return place != facts_.end() && place->id == id ? place->value : Value{};
}

Literal Facts::literal(FactId id) const {
  const Value value = (*this)[id];
  if (value.kind == Value::Kind::kInteger) return value.bits;
  if (value.kind == Value::Kind::kReal) return value.number();
  for (const Spelling& spelling : spellings_) {
    if (spelling.id == id) return characters_.substr(spelling.start, spelling.size);
  }
  return std::string();
}

void Facts::changes_since(const Facts& before, std::vector<FactChange>& changes) const {
  changes.clear();
  auto was = before.facts_.begin();
  const auto end = before.facts_.end();
  for (const Fact& fact : facts_) {
    for (; was != end && was->id < fact.id; ++was) changes.push_back({was->id, was->value, {}});
    const Value previous = was != end && was->id == fact.id ? (was++)->value : Value{};
    if (previous != fact.value) changes.push_back({fact.id, previous, fact.value});
  }
  for (; was != end; ++was) changes.push_back({was->id, was->value, {}});
}

}  // namespace playprobe
