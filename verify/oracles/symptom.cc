#include "playprobe/verify/oracles/symptom.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "playprobe/verify/oracles/oracles.h"

namespace playprobe {
namespace {

// Equal for amounts that differ by rounding alone, but for the rare ones astride a boundary.
Hash hash_amount(double amount) {
  if (!std::isfinite(amount)) return 1;
  int exponent = 0;
  const double mantissa = std::frexp(static_cast<float>(amount) * 1.0001F, &exponent);
  return mix(static_cast<Hash>(exponent), static_cast<Hash>(std::llround(mantissa * 4096)));
}

bool numeric(const Both<Value>& values) {
  return !values[kOld].is_text() && !values[kNew].is_text();
}

}  // namespace

std::string family_of(std::string_view fact) {
  const auto is_letter = [&](std::size_t i) {
    return i < fact.size() && std::isalpha(static_cast<unsigned char>(fact[i])) != 0;
  };
  std::string family;
  for (std::size_t i = 0; i < fact.size();) {
    const std::size_t end = std::min(fact.find_first_not_of("0123456789", i), fact.size());
    if (end == i) {
      family += fact[i++];
      continue;
    }
    const bool within_word = (i > 0 && is_letter(i - 1)) || is_letter(end);
    family += within_word ? fact.substr(i, end - i) : "#";
    i = end;
  }
  return family;
}

Hash event_of(Hash family, Value before, Value after) {
  if (before == after) return 0;
  return mix(family, numeric({before, after}) ? hash_amount(after.number() - before.number())
                                              : after.hash());
}

std::vector<Gap> gaps_of(std::span<const FactPair> differing) {
  std::map<std::string, Gap> by_family;
  for (const auto& [name, before, after] : differing) {
    Gap gap{family_of(name), after[kOld].hash() ^ after[kNew].hash()};
    for (const Side side : {kOld, kNew}) {
      gap.events[side] = event_of(hash_text(gap.family), before[side], after[side]);
    }
    if (numeric(before) && numeric(after)) {
      gap.size = hash_amount(std::abs((after[kNew].number() - before[kNew].number()) -
                                      (after[kOld].number() - before[kOld].number())));
    }
    const auto [place, added] = by_family.try_emplace(gap.family, gap);
    if (added) continue;
    place->second.size = 0;
    for (const Side side : {kOld, kNew}) {
      place->second.events[side] = std::max(place->second.events[side], gap.events[side]);
    }
  }
  std::vector<Gap> gaps;
  gaps.reserve(by_family.size());
  for (auto& [family, gap] : by_family) gaps.push_back(std::move(gap));
  return gaps;
}

Hash Symptom::shape() const {
  Hash hash = mix(static_cast<Hash>(kind), side * 4U + (compared ? 2U : 0U) + (restored ? 1U : 0U));
  if (kind == Kind::kFault) hash = mix(hash, hash_text(identity_of(fault)));
  for (const Gap& gap : gaps) hash = mix(hash, hash_text(gap.family));
  return hash;
}

Hash Symptom::key() const {
  Hash hash = mix(shape(), hash_text(action));
  for (const Gap& gap : gaps) hash = mix(hash, gap.size);
  for (const std::string& function : context) hash = mix(hash, hash_text(function));
  return hash;
}

Symptom text_symptom(const std::string& action, const Both<Hash>& texts) {
  return {.kind = Symptom::Kind::kText,
          .action = action,
          .gaps = {{std::string(kTextName), texts[kOld] ^ texts[kNew], texts}}};
}

Symptom legal_symptom(const Both<Hash>& digests) {
  return {.kind = Symptom::Kind::kLegal, .gaps = {{"<legal>", digests[kNew] - digests[kOld], {}}}};
}

std::string describe(const Symptom& symptom) {
  if (symptom.kind == Symptom::Kind::kFault) return symptom.fault.summary;
  if (symptom.kind == Symptom::Kind::kLegal) return "an action was allowed in one version only";
  if (symptom.gaps.empty()) return "the versions differed";
  const std::size_t more = symptom.gaps.size() - 1;
  return fmt::format("{}{} differed{}", symptom.gaps.front().family,
                     more > 0 ? fmt::format(" and {} more", more) : "",
                     symptom.action.empty() ? "" : " after `" + symptom.action + "`");
}

}  // namespace playprobe
