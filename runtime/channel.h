// One end of a connection that carries whole messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "playprobe/runtime/descriptor.h"

namespace playprobe {

class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
  static std::pair<Channel, Channel> make_pair();

  // Does nothing if the other end has gone, which the next `receive` shows.
  void send(std::string_view message) const;
  // Nothing if the other end has gone.
  std::optional<std::string> receive() const;
  int number() const { return socket_.number(); }

 private:
  Descriptor socket_;
};

}  // namespace playprobe
