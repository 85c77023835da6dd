#include <cxxabi.h>

#include <cstdlib>

#include "playprobe/instrumentation/symbols/binary.h"

namespace playprobe {
namespace {

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

// The length of the symbol that `rest` starts with, which follows the word "operator".
std::size_t operator_length(std::string_view rest) {
  if (rest.starts_with("()") || rest.starts_with("[]")) return 2;
  const std::string_view symbol = rest.substr(0, rest.find_first_not_of("+-*/%^&|~!=<>,"));
  if (symbol.empty()) return rest.starts_with(' ') ? std::min(rest.find('('), rest.size()) : 0;
  // In "operator+<int>", the last of those opens the template's arguments.
  const bool templated = symbol.size() > 1 && symbol.back() == '<' && symbol.size() < rest.size() &&
                         rest[symbol.size()] != '(' && rest[symbol.size()] != ' ';
  return symbol.size() - (templated ? 1 : 0);
}

}  // namespace

std::string plain_name(std::string_view name) {
  // A compiler's copies of a function are named like "take.constprop.0".
  const std::string whole = demangled(std::string(name.substr(0, name.find('.'))));
  std::string plain;
  int depth = 0;
  for (std::string_view rest = whole; !rest.empty();) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (std::string_view("<([{").find(c) != std::string_view::npos) {
      if (depth++ == 0 && c == '{') plain += "lambda";
    } else if (std::string_view(">)]}").find(c) != std::string_view::npos) {
      --depth;
    } else if (depth == 0 && c == ' ') {
      const bool qualifier = rest.starts_with("const") || rest.starts_with('&');
      const std::size_t next = std::min(rest.find(':'), rest.size());
      if (qualifier && rest.substr(0, next).find('(') == std::string_view::npos) {
        rest.remove_prefix(next);
      } else if (!rest.starts_with('<')) {
        plain.clear();  // That was a return type.
      }
    } else if (depth == 0 && c == ':' && (plain.empty() || plain.ends_with("::"))) {
      continue;  // It follows a namespace with no name.
    } else if (depth == 0) {
      plain += c;
      if (plain != "operator" && !plain.ends_with("::operator")) continue;
      const std::size_t length = operator_length(rest);
      plain += rest.substr(0, length);
      rest.remove_prefix(length);
    }
  }
  return plain;
}

}  // namespace playprobe
