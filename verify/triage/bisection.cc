#include "playprobe/verify/triage/bisection.h"

#include <algorithm>
#include <bit>
#include <map>

#include "playprobe/verify/triage/update.h"

namespace playprobe {
namespace {

constexpr std::size_t kGallop = 4;
// Two edits that cancel can only be left out together. Among this few, every subset is tried.
constexpr std::size_t kFewEdits = 4;

}  // namespace

std::optional<EditSet> fewest_edits(std::vector<std::uint32_t> ranked, const EditTest& test,
                                    const std::function<bool()>& out_of_time) {
  std::map<EditSet, bool> known;
  const EditTest passes = [&](const EditSet& edits) {
    const auto found = known.find(edits);
    return found != known.end() ? found->second : known.emplace(edits, test(edits)).first->second;
  };
  EditSet needed;
  const auto with_first = [&](std::size_t count) {
    EditSet first(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(count));
    std::ranges::sort(first);
    return with(needed, first);
  };
  while (!ranked.empty() && (needed.empty() || !passes(needed))) {
    std::size_t too_few = 0;
    std::size_t enough = ranked.size();
    while (enough - too_few > 1) {
      if (out_of_time()) return std::nullopt;
      const std::size_t count =
          std::min(std::max<std::size_t>(too_few * kGallop, 1), (too_few + enough) / 2);
      (passes(with_first(count)) ? enough : too_few) = count;
    }
    needed = with(needed, {ranked[enough - 1]});
    ranked.resize(enough - 1);
  }
  return pare_down(std::move(needed), passes, out_of_time);
}

EditSet pare_down(EditSet edits, const EditTest& test, const std::function<bool()>& out_of_time) {
  for (std::size_t i = edits.size(); i-- > 0 && edits.size() > 1 && !out_of_time();) {
    if (EditSet fewer = without(edits, {edits[i]}); test(fewer)) edits = std::move(fewer);
  }
  if (edits.size() > kFewEdits) return edits;
  for (std::size_t size = 1; size + 1 < edits.size(); ++size) {
    for (unsigned choice = 1; choice < 1U << edits.size() && !out_of_time(); ++choice) {
      if (static_cast<std::size_t>(std::popcount(choice)) != size) continue;
      EditSet subset;
      for (std::size_t i = 0; i < edits.size(); ++i) {
        if ((choice >> i & 1U) != 0) subset.push_back(edits[i]);
      }
      if (test(subset)) return subset;
    }
  }
  return edits;
}

}  // namespace playprobe
