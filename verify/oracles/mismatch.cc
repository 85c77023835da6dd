#include "playprobe/verify/oracles/mismatch.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/oracles/symptom.h"
#include "playprobe/verify/oracles/text_masks.h"

namespace playprobe {
namespace {

constexpr std::size_t kQuoteWidth = 70;

std::set<std::string> signatures(const Episode& episode, std::size_t step) {
  std::set<std::string> all;
  for (const Fault& fault : faults_of(episode, step)) all.insert(fault.signature);
  return all;
}

std::string excerpt(const std::string& text, std::size_t start) {
  const auto whole_character = [&](std::size_t i) {
    while (i < text.size() && (static_cast<unsigned char>(text[i]) & 0xC0U) == 0x80U) ++i;
    return std::min(i, text.size());
  };
  const std::size_t first = whole_character(start);
  const std::size_t last = whole_character(start + kQuoteWidth);
  std::string part = text.substr(first, last - first);
  part.erase(part.find_last_not_of('\n') + 1);
  std::replace(part.begin(), part.end(), '\n', ' ');
  return fmt::format("'{}{}{}'", first > 0 ? "..." : "", part, last < text.size() ? "..." : "");
}

// So close that the seven digits of a message would hardly show the gap.
bool are_close(double x, double y) { return std::abs(x - y) < 1e-4 * std::abs(x); }

std::vector<Difference> inexact(const NamedFacts& first, const NamedFacts& second) {
  std::map<std::string, Both<Literal>> paired;
  for (const auto& [name, value] : first) paired[name][0] = value;
  for (const auto& [name, value] : second) paired[name][1] = value;
  std::vector<Difference> found;
  for (const auto& [name, values] : paired) {
    if (values[0] != values[1]) found.push_back({name, values[0], values[1]});
  }
  return found;
}

Value value_before(const Episode& episode, std::size_t step, const std::string& fact) {
  const auto id = std::ranges::find(episode.fact_names, fact) - episode.fact_names.begin();
  return step == 0 || id == kReward ? Value() : episode.steps[step - 1].facts[id];
}

}  // namespace

std::array<std::string, 2> contrast(const Literal& first, const Literal& second) {
  const auto* one = std::get_if<std::string>(&first);
  const auto* another = std::get_if<std::string>(&second);
  std::size_t start = 0;
  if (one != nullptr && another != nullptr) {
    const auto parting = std::mismatch(one->begin(), one->end(), another->begin(), another->end());
    const auto common = static_cast<std::size_t>(parting.first - one->begin());
    if (common > kQuoteWidth / 2) start = common - kQuoteWidth / 3;
  }
  if (one == nullptr && another == nullptr &&
      are_close(Value::of(first).number(), Value::of(second).number()))
    return {in_full(first), in_full(second)};
  return {one != nullptr ? excerpt(*one, start) : to_string(first),
          another != nullptr ? excerpt(*another, start) : to_string(second)};
}

std::vector<Difference> differences(const NamedFacts& first, const NamedFacts& second) {
  std::vector<Difference> found = inexact(first, second);
  std::erase_if(found, [](const Difference& one) {
    return same(Value::of(one.first), Value::of(one.second));
  });
  return found;
}

std::vector<Difference> differences(const Episode& first, std::size_t step, const Episode& second,
                                    std::size_t second_step) {
  std::vector<Difference> found =
      inexact(named_facts(first, step), named_facts(second, second_step));
  std::erase_if(found, [&](const Difference& one) {
    const Both<Value> after{Value::of(one.first), Value::of(one.second)};
    return same(after[0], after[1]) &&
           same_result({value_before(first, step, one.fact), after[0]},
                       {value_before(second, second_step, one.fact), after[1]});
  });
  return found;
}

std::optional<Mismatch> mismatch(const Episode& first, const Episode& second, std::size_t offset) {
  std::optional<Mismatch> found;
  const auto note = [&](std::size_t step) -> Mismatch& {
    if (!found) found.emplace().step = step;
    return *found;
  };
  const std::size_t shared_steps = std::min(first.steps.size() - offset, second.steps.size());
  for (std::size_t i = 0; i < shared_steps; ++i) {
    const std::size_t step = offset + i;
    auto differing = differences(first, step, second, i);
    if (i == 0 && offset > 0) {  // A restore is no step: it pays nothing and breaks nothing anew.
      std::erase_if(differing, [](const Difference& d) { return d.fact == "reward"; });
    } else if (signatures(first, step) != signatures(second, i)) {
      note(step).course = true;
    }
    if ((i > 0 || offset == 0) && first.steps[step].text != second.steps[i].text) {
      differing.push_back({std::string(kTextName), first.steps[step].text, second.steps[i].text});
    }
    if (!found && !differing.empty()) note(step).first_facts = differing;
    for (const Difference& difference : differing) {
      if (difference.fact == kTextName) {
        const std::string& text = first.steps[step].text;
        note(step).facts.merge(masks_to_equate(text, second.steps[i].text));
        note(step).lines.merge(masks_to_equate(text, second.steps[i].text, /*gaps=*/false));
      } else {
        note(step).facts.insert(difference.fact);
      }
      note(step).course |= difference.fact == "done" || difference.fact == "truncated";
    }
  }
  if (first.steps.size() - offset != second.steps.size())
    note(offset + shared_steps - 1).course = true;
  return found;
}

std::string describe(const Mismatch& mismatch, const Episode& episode) {
  constexpr std::size_t kShown = 4;
  std::vector<std::string> parts;
  for (const auto& [fact, first, second] : mismatch.first_facts) {
    if (parts.size() == kShown) {
      parts.push_back(fmt::format("{} more", mismatch.first_facts.size() - kShown));
      break;
    }
    const auto [one, another] = contrast(first, second);
    parts.push_back(fmt::format("{} is {} or {}", fact, one, another));
  }
  if (parts.empty())
    parts.emplace_back("it crashes, breaks an invariant or allows an action in one play only");
  const std::string where = mismatch.step == 0 ? "step 0 (the reset)"
                                               : fmt::format("step {} (`{}`)", mismatch.step,
                                                             episode.steps[mismatch.step].action);
  return fmt::format("seed {}, {}: {}", episode.seed, where, fmt::join(parts, "; "));
}

}  // namespace playprobe
