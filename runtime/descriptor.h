// An open file, pipe or socket, which is closed with its owner.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>
#include <utility>

#include "playprobe/runtime/error.h"

namespace playprobe {

class Descriptor {
 public:
  Descriptor() = default;
  // Throws an Error with the system's reason if `number` is negative.
  explicit Descriptor(int number) : number_(number) {
    if (number >= 0) return;
    throw Error(std::string("cannot set up a process: ") + std::strerror(errno) +
                "; try fewer --jobs");
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }

 private:
  int number_ = -1;
};

struct Pipe {
  Pipe();

  Descriptor read_end;
  Descriptor write_end;
};

inline Pipe::Pipe() {
  int ends[2] = {-1, -1};
  read_end = Descriptor(pipe2(ends, O_CLOEXEC) == 0 ? ends[0] : -1);
  write_end = Descriptor(ends[1]);
}

}  // namespace playprobe
