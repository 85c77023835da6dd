#include "playprobe/runtime/channel.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>

namespace playprobe {
namespace {

bool receive_all(int socket, void* data, std::size_t size) {
  for (auto* next = static_cast<char*>(data); size > 0;) {
    const ssize_t got = recv(socket, next, size, MSG_WAITALL);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return false;
    next += got;
    size -= static_cast<std::size_t>(got);
  }
  return true;
}

}  // namespace

std::pair<Channel, Channel> Channel::make_pair() {
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

void Channel::send(std::string_view message) const {
  const std::uint64_t size = message.size();
  std::string framed(reinterpret_cast<const char*>(&size), sizeof size);
  framed += message;
  for (std::string_view rest = framed; !rest.empty();) {
    const ssize_t sent = ::send(number(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) return;
    rest.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::optional<std::string> Channel::receive() const {
  std::uint64_t size = 0;
  if (!receive_all(number(), &size, sizeof size)) return std::nullopt;
  std::string message(size, '\0');
  if (!receive_all(number(), message.data(), size)) return std::nullopt;
  return message;
}

}  // namespace playprobe
