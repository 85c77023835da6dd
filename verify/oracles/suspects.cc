#include "playprobe/verify/oracles/suspects.h"

#include <algorithm>

namespace playprobe {
namespace {

constexpr std::size_t kMaxSuspects = 4000;
constexpr std::uint32_t kVariantsOfShape = 256;
constexpr std::uint32_t kVariantsOfAction = 8;

}  // namespace

bool Suspects::admit(const Symptom& symptom) {
  const bool fault = symptom.kind == Symptom::Kind::kFault;
  if (suspects_.size() >= (fault ? 2 * kMaxSuspects : kMaxSuspects)) return false;
  // Ways to one fault are told apart by the rarest code that they run, as changes are by action.
  const std::string& style = symptom.context.empty() ? symptom.action : symptom.context.front();
  std::uint32_t& of_shape = variants_[symptom.shape()];
  std::uint32_t& of_action = variants_[mix(symptom.shape(), hash_text(style))];
  if (of_shape == kVariantsOfShape || of_action == kVariantsOfAction) return false;
  ++of_shape;
  ++of_action;
  return true;
}

void Suspects::add(const Symptom& symptom, std::size_t steps, const std::function<Script()>& script,
                   std::uint64_t count) {
  const Hash key = symptom.key();
  const auto found = suspects_.find(key);
  if (found == suspects_.end()) {
    if (admit(symptom)) suspects_.emplace(key, Suspect{symptom, script(), count});
    return;
  }
  Suspect& known = found->second;
  known.count += count;
  if (steps > known.script.actions.size()) return;
  Script candidate = script();
  if (simpler(candidate, known.script)) known = {symptom, std::move(candidate), known.count};
}

void Suspects::add(const Suspect& suspect) {
  add(
      suspect.symptom, suspect.script.actions.size(), [&] { return suspect.script; },
      suspect.count);
}

std::vector<Suspect> Suspects::take_news() {
  std::vector<Suspect> news;
  for (auto& [key, suspect] : suspects_) {
    if (suspect.count > 0) news.push_back(suspect);
    suspect.count = 0;
  }
  return news;
}

std::vector<Suspect> Suspects::all() const {
  std::vector<Suspect> all;
  all.reserve(suspects_.size());
  for (const auto& [key, suspect] : suspects_) all.push_back(suspect);
  std::ranges::stable_sort(all, simpler, &Suspect::script);
  return all;
}

}  // namespace playprobe
