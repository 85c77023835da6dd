#include "playprobe/kg/rules/rule.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>

namespace playprobe {

bool passes(Value value, Test test, Value against) {
  if (test == Test::kIs || test == Test::kIsNot) return (value == against) == (test == Test::kIs);
  if (value.is_text()) return false;
  return test == Test::kAtLeast ? value.number() >= against.number()
                                : value.number() <= against.number();
}

Value rule_value(const Literal& literal) {
  const auto* text = std::get_if<std::string>(&literal);
  return text != nullptr && text->empty() ? Value() : Value::of(literal);
}

Value value_in(const NamedFacts& facts, const std::string& name) {
  const auto found = facts.find(name);
  return found == facts.end() ? Value() : rule_value(found->second);
}

bool Condition::holds(const NamedFacts& facts) const {
  return passes(value_in(facts, fact), test, rule_value(value));
}

bool Change::like(const Change& other) const {
  if (fact != other.fact || is_text() != other.is_text()) return false;
  return is_text() ? value == other.value : (amount() > 0) == (other.amount() > 0);
}

bool Rule::applies(const NamedFacts& facts) const {
  return std::all_of(needs.begin(), needs.end(),
                     [&](const Condition& need) { return need.holds(facts); });
}

bool Rule::gives(double size) const {
  return std::any_of(amounts.begin(), amounts.end(), [&](const Amount& amount) {
    return same(Value::real(amount.size), Value::real(size));
  });
}

const char* sign_of(Test test) {
  constexpr std::array kSigns{">=", "<=", "is", "is not"};
  return kSigns[static_cast<std::size_t>(test)];
}

std::string to_string(const Condition& condition) {
  return fmt::format("{} {} {}", condition.fact, sign_of(condition.test),
                     to_string(condition.value));
}

std::string to_string(const Change& change) {
  return change.is_text() ? fmt::format("{} becomes {}", change.fact, to_string(change.value))
                          : fmt::format("{} {:+.7g}", change.fact, change.amount());
}

std::string to_string(const Rule& rule) {
  std::string text = fmt::format("`{}`: {}", rule.action,
                                 rule.effect.fact.empty() ? "legal" : to_string(rule.effect));
  for (const Change& change : rule.with) text += ", " + to_string(change);
  for (const Condition& need : rule.needs) {
    text += (&need == rule.needs.data() ? " if " : " and ") + to_string(need);
  }
  return rule.sure() ? text : fmt::format("{} ({:.0f}% of the time)", text, 100 * rule.chance());
}

}  // namespace playprobe
