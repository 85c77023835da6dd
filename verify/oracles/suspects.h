// A bounded collection of suspects, which keeps the simplest script for each symptom.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "playprobe/verify/oracles/symptom.h"

namespace playprobe {

// One frequent change shows as endless variants of a symptom. The limits are for each shape and
// action, so that its variants cannot crowd out a rare change.
class Suspects {
 public:
  // `script` is called only if a script of that many steps could be the simplest.
  void add(const Symptom& symptom, std::size_t steps, const std::function<Script()>& script,
           std::uint64_t count = 1);
  void add(const Suspect& suspect);

  // Those seen since the last call, with the number of times since then.
  std::vector<Suspect> take_news();
  // The simplest script first.
  std::vector<Suspect> all() const;
  bool empty() const { return suspects_.empty(); }
  void erase(const Suspect& suspect) { suspects_.erase(suspect.symptom.key()); }

 private:
  bool admit(const Symptom& symptom);

  std::map<Hash, Suspect> suspects_;
  std::unordered_map<Hash, std::uint32_t> variants_;
};

}  // namespace playprobe
