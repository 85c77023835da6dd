// A bounded collection of suspects, which keeps the simplest script for each symptom.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "playprobe/verify/symptom.h"

namespace playprobe {

// One frequent change shows as endless variants of a symptom. The limits are per shape and size, so
// that its variants cannot crowd out a rare change to the same facts.
class Suspects {
 public:
  // `script` is called only if a script of that many steps could be the simplest.
  void add(const Symptom& symptom, std::size_t steps, const std::function<Script()>& script,
           std::uint64_t count = 1);
  void add(const Suspect& suspect);

  // Those seen since the last call, with the number of times since then.
  std::vector<Suspect> take_news();
  std::vector<Suspect> all() const;
  bool empty() const { return suspects_.empty(); }
  void erase(const Suspect& suspect) { suspects_.erase(suspect.key); }
  // Forgets all others, and makes room for as many new ones.
  void keep_only(const std::vector<Suspect>& kept);

 private:
  bool admit(const Symptom& symptom);

  std::map<Hash, Suspect> suspects_;
  std::unordered_map<Hash, std::uint32_t> sizes_of_shape_;
  std::unordered_map<Hash, std::uint32_t> variants_of_size_;
  std::unordered_map<Hash, std::uint32_t> variants_of_action_;
};

}  // namespace playprobe
