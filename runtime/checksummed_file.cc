#include "playprobe/runtime/checksummed_file.h"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "playprobe/runtime/error.h"
#include "playprobe/runtime/hash.h"

namespace playprobe {
namespace {

std::string first_line(const FileKind& kind) { return fmt::format("playprobe {}\n", kind.name); }

}  // namespace

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path draft = fmt::format("{}.{}.tmp", path.string(), getpid());
  std::ofstream stream(draft, std::ios::binary);
  stream << bytes;
  stream.close();
  std::error_code error;
  if (stream) std::filesystem::rename(draft, path, error);
  if (!stream || error) {
    std::filesystem::remove(draft, error);
    throw Error(fmt::format("cannot write {}; check that its folder is writable and has room",
                            path.string()));
  }
}

void write_sealed(const FileKind& kind, const std::filesystem::path& path, std::string_view bytes) {
  replace_file(path,
               fmt::format("{}{}\n{}\n{}", first_line(kind), kind.format, hash_text(bytes), bytes));
}

std::string read_sealed(const FileKind& kind, const std::filesystem::path& path,
                        int* stored_format) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw Error(fmt::format("cannot open {}; check the path", path.string()));
  const std::string expected = first_line(kind);
  std::string first(expected.size(), '\0');
  first.resize(stream.read(first.data(), std::ssize(first)).gcount());
  if (!expected.starts_with(first)) {
    throw Error(fmt::format("{} is not a file of {}", path.string(), kind.name));
  }
  int format = 0;
  Hash checksum = 0;
  stream >> format >> checksum;
  if (format > kind.format) {
    throw Error(fmt::format("{} has format {}, and this release reads up to {}; upgrade playprobe",
                            path.string(), format, kind.format));
  }
  std::ostringstream rest;
  rest << stream.ignore().rdbuf();
  if (hash_text(rest.view()) != checksum) {
    throw Error(fmt::format("{} is cut short or damaged; {}", path.string(), kind.remedy));
  }
  if (stored_format != nullptr) *stored_format = format;
  return std::move(rest).str();
}

}  // namespace playprobe
