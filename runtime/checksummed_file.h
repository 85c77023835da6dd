// Files that say what they are, and that are either whole or refused.
//
// A file is "playprobe KIND", the format's number and a checksum, each on a line, then the bytes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace playprobe {

struct FileKind {
  std::string_view name;    // "episodes"
  int format;               // The newest, which is the one written.
  std::string_view remedy;  // For a damaged one.
};

// Both replace the file in one move, so a reader sees the old one or the new one, never a part.
void replace_file(const std::filesystem::path& path, std::string_view bytes);
void write_sealed(const FileKind& kind, const std::filesystem::path& path, std::string_view bytes);
// Throws an Error if the file is damaged, is something else, or comes from a later release.
// `stored_format` is for a reader that knows several.
std::string read_sealed(const FileKind& kind, const std::filesystem::path& path,
                        int* stored_format = nullptr);

}  // namespace playprobe
