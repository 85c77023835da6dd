#include "playprobe/agents/archive/words.h"

#include <algorithm>
#include <utility>

namespace playprobe {

ActionWords::ActionWords(const Vocabulary& vocabulary, Random& random) : starts_{0} {
  constexpr std::string_view kSeparators = " \t_-.,:;/()[]";
  Names words;
  for (ActionId action = 0; action < vocabulary.listed_actions; ++action) {
    const std::string_view name = vocabulary.actions[action];
    for (std::size_t start = name.find_first_not_of(kSeparators); start < name.size();) {
      const std::size_t end = name.find_first_of(kSeparators, start);
      words_.push_back(words.intern(name.substr(start, end - start)));
      start = name.find_first_not_of(kSeparators, end);
    }
    if (words_.size() == starts_.back()) words_.push_back(words.intern(name));
    starts_.push_back(static_cast<std::uint32_t>(words_.size()));
    actions_with_.resize(words.size());
    for (const WordId word : of(action)) actions_with_[word].push_back(action);

    shortest_first_.push_back(action);
    std::swap(shortest_first_.back(), shortest_first_[random.below(shortest_first_.size())]);
  }
  for (WordId word = 0; word < words.size(); ++word) {
    for_each_word(words[word], [&](Hash stem) { by_stem_.emplace(stem, word); });
  }
  std::stable_sort(shortest_first_.begin(), shortest_first_.end(),
                   [&](ActionId a, ActionId b) { return of(a).size() < of(b).size(); });
  shortest_ = std::count_if(shortest_first_.begin(), shortest_first_.end(), [&](ActionId action) {
    return of(action).size() == of(shortest_first_.front()).size();
  });
}

void ActionWords::mentioned_in(std::string_view text, std::vector<WordId>& words) const {
  for_each_word(text, [&](Hash stem) {
    const auto [first, last] = by_stem_.equal_range(stem);
    for (auto entry = first; entry != last; ++entry) words.push_back(entry->second);
  });
}

}  // namespace playprobe
