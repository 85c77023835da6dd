#include "playprobe/verify/symptom.h"

#include <cctype>

namespace playprobe {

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

Hash Symptom::shape() const {
  Hash hash = mix(static_cast<Hash>(kind), side * 4U + (apart ? 2U : 0U) + (in_both ? 1U : 0U));
  hash = mix(hash, hash_text(fault.signature));
  for (const Gap& gap : gaps) hash = mix(hash, hash_text(gap.family));
  return hash;
}

Hash Symptom::size() const {
  Hash hash = kind == Kind::kFault && !context.empty() ? hash_text(context.front()) : 0;
  for (const Gap& gap : gaps) hash = mix(hash, gap.size);
  return hash;
}

Hash Symptom::key() const {
  Hash hash = mix(mix(shape(), size()), hash_text(action));
  for (const Gap& gap : gaps) hash = mix(hash, static_cast<Hash>(gap.direction + 1));
  for (const std::string& family : context) hash = mix(hash, hash_text(family));
  return hash;
}

}  // namespace playprobe
