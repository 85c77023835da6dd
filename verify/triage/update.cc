#include "playprobe/verify/triage/update.h"

#include <algorithm>

namespace playprobe {

bool Update::is_opaque(const EditSet& some) const {
  return std::ranges::any_of(some, [&](auto edit) { return edit == rest() || edits[edit].opaque; });
}

EditSet with(const EditSet& some, const EditSet& more) {
  EditSet all;
  std::ranges::set_union(some, more, std::back_inserter(all));
  return all;
}

EditSet without(const EditSet& some, const EditSet& less) {
  EditSet left;
  std::ranges::set_difference(some, less, std::back_inserter(left));
  return left;
}

}  // namespace playprobe
