#include "playprobe/agents/ca2/column.h"

#include <fcntl.h>
#include <spdlog/fmt/fmt.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "playprobe/runtime/error.h"

namespace playprobe::ca2 {

ByteColumn::ByteColumn(std::filesystem::path path, std::size_t size, bool writable)
    : path_(std::move(path)), size_(size) {
  const int number =
      open(path_.c_str(), O_CLOEXEC | (writable ? O_RDWR | O_CREAT | O_APPEND : O_RDONLY), 0666);
  if (number < 0) fail("open");
  file_ = Descriptor(number);
  if (std::filesystem::file_size(path_) < size) {
    throw Error(fmt::format("{} is cut short; restore it from a copy, or remove its folder",
                            path_.string()));
  }
  if (writable && ftruncate(file_.number(), static_cast<off_t>(size)) != 0) fail("write");
  map();
}

void ByteColumn::append(std::span<const std::byte> bytes) {
  size_ += bytes.size();
  while (!bytes.empty()) {
    const ssize_t written = write(file_.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write");
    bytes = bytes.subspan(std::max<ssize_t>(written, 0));
  }
  map();
}

void ByteColumn::map() {
  if (size_ <= mapped_) return;
  map_.reset();
  // A map may reach past the end of its file, which spares making it anew for each few rows.
  mapped_ = size_ + size_ / 4;
  void* const address = mmap(nullptr, mapped_, PROT_READ, MAP_SHARED, file_.number(), 0);
  if (address == MAP_FAILED) fail("read");
  madvise(address, mapped_, MADV_RANDOM);
  map_.reset(address, [length = mapped_](void* start) { munmap(start, length); });
}

void ByteColumn::fail(const char* doing) const {
  throw Error(fmt::format("cannot {} {} ({}); check its folder's rights and room", doing,
                          path_.string(), std::generic_category().message(errno)));
}

}  // namespace playprobe::ca2
