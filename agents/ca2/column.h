// A file of rows that only grows. It is read through a memory map, so it may be larger than memory.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "playprobe/runtime/descriptor.h"

namespace playprobe::ca2 {

class ByteColumn {
 public:
  // Bytes beyond `size` were never committed. A writer cuts them off; too few are an Error.
  ByteColumn(std::filesystem::path path, std::size_t size, bool writable);

  // Ends the life of earlier `data`.
  void append(std::span<const std::byte> bytes);

  const void* data() const { return map_.get(); }
  std::size_t size() const { return size_; }

 private:
  void map();
  [[noreturn]] void fail(const char* doing) const;

  std::filesystem::path path_;
  Descriptor file_;
  std::size_t size_;
  std::size_t mapped_ = 0;
  std::shared_ptr<void> map_;
};

template <class Row>
class Column {
 public:
  Column(const std::filesystem::path& path, std::size_t rows, bool writable)
      : bytes_(path, rows * sizeof(Row), writable) {}

  void append(std::span<const Row> rows) { bytes_.append(std::as_bytes(rows)); }

  std::size_t size() const { return bytes_.size() / sizeof(Row); }
  std::span<const Row> rows() const { return {static_cast<const Row*>(bytes_.data()), size()}; }

 private:
  ByteColumn bytes_;
};

}  // namespace playprobe::ca2
