// Masks for the parts of printed text that vary. After "<text> " comes the pattern of a line:
//
//   took * ms     A line that starts so. `*` is a number that is masked, and `#` one that is not.
//   Tip: ... !    A line that starts and ends so. The words between are masked.
//   A bird sings  Just that line, which is left out.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace playprobe {

// Whether it is a mask of some lines, or of all text.
bool is_text_mask(std::string_view mask);

// The narrowest masks under which two texts are equal. Without `gaps`, lines that differ in a word
// are left out one by one, which hides no other line.
std::set<std::string> masks_to_equate(std::string_view first, std::string_view second,
                                      bool gaps = true);

// Whether `wide` has a gap, and hides the whole of what `narrow` does by it.
bool covers(const std::string& wide, const std::string& narrow);

class TextMasks {
 public:
  // Those that are for facts are ignored.
  explicit TextMasks(const std::vector<std::string>& masks);

  void apply(std::string& text) const;
  // The lines of `text` that a mask would alter.
  std::string masked_lines(std::string_view text) const;

 private:
  std::string masked(std::string_view line, bool& left_out) const;

  bool all_ = false;
  std::vector<std::vector<std::string>> patterns_;  // Word by word.
};

}  // namespace playprobe
