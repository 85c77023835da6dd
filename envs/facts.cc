#include "playprobe/envs/facts.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

namespace playprobe {
namespace {

constexpr double kRelativeTolerance = 1e-6;
constexpr double kAbsoluteTolerance = 1e-9;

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
