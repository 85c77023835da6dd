#include "playprobe/verify/suspects.h"

#include <utility>

namespace playprobe {
namespace {

constexpr std::size_t kMaxSuspects = 4000;
constexpr std::uint32_t kSizesOfShape = 24;
constexpr std::uint32_t kVariantsOfSize = 32;
constexpr std::uint32_t kVariantsOfAction = 4;

}  // namespace

bool Suspects::admit(const Symptom& symptom) {
  if (symptom.kind == Symptom::Kind::kLoneAction) return true;
  // Faults, and changes seen while the versions still agreed, have room of their own.
  const std::size_t room = symptom.kind == Symptom::Kind::kFault ? 2 * kMaxSuspects
                           : symptom.apart                       ? kMaxSuspects / 2
                                                                 : kMaxSuspects;
  if (suspects_.size() >= room) return false;
  const Hash size = mix(symptom.shape(), symptom.size());
  if (!variants_of_size_.contains(size)) {
    std::uint32_t& sizes = sizes_of_shape_[symptom.shape()];
    if (sizes == kSizesOfShape) return false;
    ++sizes;
  }
  std::uint32_t& of_size = variants_of_size_[size];
  if (of_size == kVariantsOfSize) return false;
  const int direction = symptom.gaps.empty() ? 0 : symptom.gaps.front().direction;
  std::uint32_t& of_action =
      variants_of_action_[mix(mix(size, hash_text(symptom.action)), direction + 1)];
  if (of_action == kVariantsOfAction) return false;
  ++of_size;
  ++of_action;
  return true;
}

void Suspects::add(const Symptom& symptom, std::size_t steps, const std::function<Script()>& script,
                   std::uint64_t count) {
  const Hash key = symptom.key();
  const auto found = suspects_.find(key);
  if (found == suspects_.end()) {
    if (admit(symptom)) suspects_.emplace(key, Suspect{symptom, script(), count, key});
    return;
  }
  Suspect& known = found->second;
  known.count += count;
  if (steps > known.script.actions.size()) return;
  Script candidate = script();
  if (simpler(candidate, known.script)) known.script = std::move(candidate);
}

void Suspects::add(const Suspect& suspect) {
  add(
      suspect.symptom, suspect.script.actions.size(), [&] { return suspect.script; },
      suspect.count);
}

void Suspects::keep_only(const std::vector<Suspect>& kept) {
  const Suspects before = std::exchange(*this, {});
  for (const Suspect& suspect : kept) add(before.suspects_.at(suspect.key));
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
  return all;
}

}  // namespace playprobe
