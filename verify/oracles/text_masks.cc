#include "playprobe/verify/oracles/text_masks.h"

#include <fnmatch.h>
#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "playprobe/verify/oracles/symptom.h"

namespace playprobe {
namespace {

using LineWords = std::vector<std::string>;

constexpr std::string_view kAnyWords = "...";

LineWords split_at(std::string_view text, std::string_view separators) {
  LineWords parts;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, at), text.size());
    if (end > at || separators == "\n") parts.emplace_back(text.substr(at, end - at));
    at = end + 1;
  }
  return parts;
}

LineWords words_in_line(std::string_view line) { return split_at(line, " \t\r"); }

// "0.25", "3e-05" and "0x7f3a" are one number each.
std::size_t end_of_number(std::string_view word, std::size_t start) {
  const auto after = [&](std::size_t from, std::string_view digits) {
    return std::min(word.find_first_not_of(digits, from), word.size());
  };
  if (word.substr(start).starts_with("0x")) return after(start + 2, "0123456789abcdefABCDEF");
  std::size_t end = after(start, "0123456789");
  for (const std::string_view mark : {".", "e-", "e+"}) {
    if (!word.substr(end).starts_with(mark)) continue;
    const std::size_t next = after(end + mark.size(), "0123456789");
    if (next > end + mark.size()) end = next;
  }
  return end;
}

// With `blank` for each number, and `#` for what a pattern would read as something else.
std::string skeleton_of(std::string_view word, char blank = '#') {
  if (word == kAnyWords) return "#";
  std::string skeleton;
  for (std::size_t at = 0; at < word.size();) {
    const bool number = std::isdigit(static_cast<unsigned char>(word[at])) != 0;
    skeleton += number ? blank : word[at] == '*' ? '#' : word[at];
    at = number ? end_of_number(word, at) : at + 1;
  }
  return skeleton;
}

bool fits_word(const std::string& pattern, const std::string& word) {
  return skeleton_of(pattern) == skeleton_of(word);
}

bool has_masked_number(const std::string& pattern) {
  return pattern.find('*') != std::string::npos;
}

std::string mask_of(const LineWords& pattern) {
  return fmt::format("{} {}", kTextName, fmt::join(pattern, " "));
}

LineWords skeletons_of(LineWords words) {
  for (std::string& word : words) word = skeleton_of(word);
  return words;
}

// Nothing if the lines have nothing in common.
std::optional<LineWords> pattern_for(const LineWords& first, const LineWords& second, bool gaps) {
  LineWords pattern = skeletons_of(first);
  if (first == second) return std::nullopt;
  if (pattern == skeletons_of(second)) {
    // It ends at the last number that varies, so that one mask does for a clock before any message.
    std::size_t length = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
      if (first[i] == second[i]) continue;
      pattern[i] = skeleton_of(first[i], '*');
      length = i + 1;
    }
    if (length == 1 && pattern.front() == "*") length = std::min<std::size_t>(2, pattern.size());
    pattern.resize(length);
    return pattern;
  }
  if (!gaps) return std::nullopt;
  const auto [head, others_head] = std::ranges::mismatch(first, second);
  const auto tail = std::mismatch(first.rbegin(), std::make_reverse_iterator(head), second.rbegin(),
                                  std::make_reverse_iterator(others_head))
                        .first.base();
  if (head == first.begin() && tail == first.end()) return std::nullopt;
  const auto gap = pattern.erase(pattern.begin() + (head - first.begin()),
                                 pattern.begin() + (tail - first.begin()));
  pattern.emplace(gap, kAnyWords);
  return pattern;
}

}  // namespace

bool is_text_mask(std::string_view mask) { return mask.starts_with(kTextName); }

std::set<std::string> masks_to_equate(std::string_view first, std::string_view second, bool gaps) {
  Both<LineWords> lines{split_at(first, "\n"), split_at(second, "\n")};
  std::erase_if(lines[0], [&](const std::string& line) {
    const auto shared = std::ranges::find(lines[1], line);
    if (shared == lines[1].end()) return false;
    lines[1].erase(shared);
    return true;
  });
  std::set<std::string> masks;
  const auto leave_out = [&](const std::string& line) {
    const LineWords words = words_in_line(line);
    if (!words.empty()) masks.insert(mask_of(skeletons_of(words)));
  };
  for (std::size_t i = 0; i < std::max(lines[0].size(), lines[1].size()); ++i) {
    const auto pattern =
        lines[0].size() == lines[1].size()
            ? pattern_for(words_in_line(lines[0][i]), words_in_line(lines[1][i]), gaps)
            : std::nullopt;
    if (pattern) masks.insert(mask_of(*pattern));
    for (const LineWords& own : lines) {
      if (!pattern && i < own.size()) leave_out(own[i]);
    }
  }
  Both<std::string> texts{std::string(first), std::string(second)};
  const TextMasks found({masks.begin(), masks.end()});
  for (std::string& text : texts) found.apply(text);
  if (texts[0] != texts[1]) return {std::string(kTextName)};  // As when lines change places.
  return masks;
}

bool covers(const std::string& wide, const std::string& narrow) {
  const auto has_gap = [](const std::string& mask) {
    return std::ranges::count(words_in_line(mask), kAnyWords) > 0;
  };
  if (!is_text_mask(wide) || !is_text_mask(narrow) || !has_gap(wide)) return false;
  if (has_gap(narrow) || has_masked_number(narrow)) return false;
  return !TextMasks({wide}).masked_lines(narrow.substr(kTextName.size())).empty();
}

TextMasks::TextMasks(const std::vector<std::string>& masks) {
  for (const std::string& mask : masks) {
    all_ |= fnmatch(mask.c_str(), std::string(kTextName).c_str(), 0) == 0;
    if (is_text_mask(mask)) patterns_.push_back(words_in_line(mask.substr(kTextName.size())));
  }
}

void TextMasks::apply(std::string& text) const {
  if (all_) text.clear();
  if (patterns_.empty()) return;
  LineWords kept;
  for (const std::string& line : split_at(text, "\n")) {
    bool left_out = false;
    std::string shown = masked(line, left_out);
    if (!left_out) kept.push_back(std::move(shown));
  }
  text = fmt::format("{}", fmt::join(kept, "\n"));
}

std::string TextMasks::masked_lines(std::string_view text) const {
  LineWords lines = split_at(text, "\n");
  std::erase_if(lines, [&](const std::string& line) {
    bool left_out = all_;
    return masked(line, left_out) == line && !left_out;
  });
  return fmt::format("{}", fmt::join(lines, "\n"));
}

// Every pattern is held against the line as it was printed, so their order does not matter.
std::string TextMasks::masked(std::string_view line, bool& left_out) const {
  const LineWords words = words_in_line(line);
  LineWords shown = words;
  std::optional<std::pair<std::size_t, std::size_t>> ends;  // How many words stay at either.
  for (const LineWords& pattern : patterns_) {
    const auto gap = std::ranges::find(pattern, kAnyWords);
    const auto head = static_cast<std::size_t>(gap - pattern.begin());
    const std::size_t tail = gap == pattern.end() ? 0 : pattern.size() - head - 1;
    if (words.size() < head + tail || !std::equal(pattern.begin(), gap, words.begin(), fits_word) ||
        !std::equal(pattern.end() - static_cast<std::ptrdiff_t>(tail), pattern.end(),
                    words.end() - static_cast<std::ptrdiff_t>(tail), fits_word)) {
      continue;
    }
    if (gap != pattern.end()) {
      const auto [most_head, most_tail] = ends.value_or(std::pair(head, tail));
      ends = {std::min(head, most_head), std::min(tail, most_tail)};
    }
    left_out |= words.size() == pattern.size() && gap == pattern.end() &&
                std::ranges::none_of(pattern, has_masked_number);
    for (std::size_t i = 0; i < head; ++i) {
      if (has_masked_number(pattern[i])) shown[i] = pattern[i];
    }
  }
  if (ends) {
    shown.emplace(shown.erase(shown.begin() + static_cast<std::ptrdiff_t>(ends->first),
                              shown.end() - static_cast<std::ptrdiff_t>(ends->second)),
                  kAnyWords);
  }
  return shown == words ? std::string(line) : fmt::format("{}", fmt::join(shown, " "));
}

}  // namespace playprobe
