#include "request.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <vector>

#include "calls.h"

namespace playprobe::watching {
namespace {

constexpr std::size_t kPageBytes = 4096;

// Older headers lack these.
struct AddedFile {  // seccomp_notif_addfd.
  __u64 id = 0;
  __u32 flags = 0;
  __u32 srcfd = 0;
  __u32 newfd = 0;
  __u32 newfd_flags = 0;
};
constexpr auto kAddFile = SECCOMP_IOW(3, AddedFile);  // SECCOMP_IOCTL_NOTIF_ADDFD.
constexpr __u32 kContinue = 1;                        // SECCOMP_USER_NOTIF_FLAG_CONTINUE.

// What the call returns, with an error as its negative. Nothing leaves it to the kernel.
using Result = std::optional<long>;

iovec at_address(std::uint64_t address, std::size_t size) {
  return {reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr)
}

class Request {
 public:
  Request(int listener, const seccomp_notif& notice, const Call& call, Journal& journal)
      : listener_(listener),
        id_(notice.id),
        thread_(static_cast<pid_t>(notice.pid)),
        call_(call),
        journal_(journal) {
    std::ranges::copy(notice.data.args, arguments_.begin());
    if (call.flags >= 0) flags_ = static_cast<int>(arguments_[call.flags]);
    if (call.use == Use::kOpen && call.flags < 0) flags_ = O_WRONLY | O_CREAT | O_TRUNC;
  }

  Result answer(const Map& map, const std::string& excuse) {
    const std::string path = path_at(call_.path, call_.folder);
    const std::optional<Place> place = locate(map, path, follows());
    if (!place) return {};
    const bool lists = call_.use == Use::kOpen && S_ISDIR(place->mode);
    if (place->treatment != Treatment::kFree || place->diverted || lists) {
      if (mode_of(excuse + std::to_string(thread_)) != 0) return {};
    }
    if (lists) journal_.note(Deed::kListed, place->real() + '/');
    if (place->mode == 0) journal_.note(Deed::kMissed, place->real());
    const char* ending = path.ends_with('/') ? "/" : "";
    switch (call_.use) {
      case Use::kOpen:
        return open_file(*place, ending);
      case Use::kLook:
        return place->diverted ? Result(repeat(place->real() + ending)) : Result();
      case Use::kReadLink:
        return read_link(*place, S_ISLNK(place->mode) ? locate(map, path, true) : std::nullopt);
      case Use::kChange:
        return change(map, *place);
      case Use::kLabel:
        return is_guarded(*place) ? Result(-ENOTSUP) : Result();
      case Use::kEnter:
        return enter(*place);
    }
    return {};
  }

 private:
  bool follows() const {
    if (call_.use != Use::kOpen) return call_.follows && (flags_ & AT_SYMLINK_NOFOLLOW) == 0;
    return (flags_ & O_NOFOLLOW) == 0 && (flags_ & (O_CREAT | O_EXCL)) != (O_CREAT | O_EXCL);
  }

  // Devices, pipes and sockets hold nothing that a write could spoil.
  static bool is_guarded(const Place& place) {
    const mode_t mode = place.mode;
    const bool is_file = mode == 0 || S_ISREG(mode) || S_ISDIR(mode) || S_ISLNK(mode);
    return place.treatment != Treatment::kFree && (is_file || place.reads_own);
  }

  std::string text_at(int argument) const {
    std::array<char, PATH_MAX> text;
    const std::uint64_t address = arguments_[argument];
    // The page after the string's may not be there.
    std::size_t size =
        read_memory(thread_, address, text.data(), kPageBytes - address % kPageBytes);
    if (size == 0 && errno == EPERM) journal_.note(Deed::kEscaped, "");
    if (strnlen(text.data(), size) == size) {
      size += read_memory(thread_, address + size, text.data() + size, text.size() - size);
    }
    const std::size_t length = strnlen(text.data(), size);
    return {text.data(), length < size ? length : 0};
  }

  // Absolute, or else empty.
  std::string path_at(int argument, int folder_argument) const {
    std::string path = text_at(argument);
    if (path.empty() || path.starts_with('/')) return path;
    const int folder =
        folder_argument < 0 ? AT_FDCWD : static_cast<int>(arguments_[folder_argument]);
    const std::string base =
        link_target("/proc/" + std::to_string(thread_) +
                    (folder == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(folder)));
    return base.starts_with('/') ? base + '/' + path : "";
  }

  std::string to_write(const Place& place, bool with_content = true) {
    if (is_guarded(place)) make_private(place, with_content);
    const std::string& path = is_guarded(place) ? place.own : place.named;
    journal_.note(Deed::kWrote, path);
    return path;
  }

  Result open_file(const Place& place, const char* ending) {
    const bool writes = (flags_ & (O_ACCMODE | O_CREAT | O_TRUNC)) != 0;
    if (S_ISREG(place.mode) && (flags_ & O_ACCMODE) != O_WRONLY) {
      journal_.note(Deed::kRead, place.real());
    }
    const bool keeps_content = (flags_ & O_TRUNC) == 0 || (flags_ & (O_CREAT | O_EXCL)) != O_CREAT;
    const std::string path = writes ? to_write(place, keeps_content) : place.real();
    if (!place.diverted && path == place.named) return {};

    // An O_PATH descriptor cannot be handed over, and waiting for a pipe would stop every thread.
    const auto mode = static_cast<mode_t>(arguments_[std::max(call_.path, call_.flags) + 1]);
    const int flags = (flags_ & ~O_PATH) | O_NONBLOCK | O_CLOEXEC | O_NOCTTY;
    const Handle file(open((path + ending).c_str(), flags, mode));
    if (!file) return -errno;
    fcntl(file.number(), F_SETFL, flags_);
    AddedFile gift{.id = id_,
                   .srcfd = static_cast<__u32>(file.number()),
                   .newfd_flags = static_cast<__u32>(flags_ & O_CLOEXEC)};
    const int number = ioctl(listener_, kAddFile, &gift);
    return number < 0 ? -errno : number;
  }

  // A link into a version is said to lead to the copy, so that a module has one path there.
  Result read_link(const Place& place, const std::optional<Place>& followed) {
    const bool leads_in = followed && !place.reads_own && followed->reads_own &&
                          followed->treatment != Treatment::kShared;
    if (!leads_in && !place.diverted) return {};
    if (!S_ISLNK(place.mode)) return place.mode == 0 ? -ENOENT : -EINVAL;
    std::string target = leads_in ? followed->own : link_target(place.real());
    const auto room = static_cast<std::size_t>(static_cast<int>(arguments_[call_.buffer + 1]));
    return fill_buffer(target.data(), std::min(target.size(), room));
  }

  Result change(const Map& map, const Place& place) {
    std::optional<Place> other = place;
    if (call_.other_path >= 0) {
      other = locate(map, path_at(call_.other_path, call_.other_folder), false);
    }
    if (!other) return {};
    const std::string path = to_write(place);
    const std::string other_path = call_.other_path >= 0 ? to_write(*other, false) : path;
    const bool same = path == place.named && other_path == other->named;
    if (same && !place.diverted && !other->diverted) return {};
    return repeat(path, other_path);
  }

  Result enter(const Place& place) {
    if (place.reads_own && place.mode == 0) return -ENOENT;
    if (S_ISREG(place.mode)) journal_.note(Deed::kRead, place.real());
    if (place.reads_own) journal_.note(Deed::kEntered, place.named);
    return {};
  }

  // Makes the same call in this process, with these absolute paths.
  long repeat(const std::string& path, const std::string& other_path = {}) {
    std::array<std::uint64_t, 6> own = arguments_;
    const auto point = [&](int argument, const void* to) {
      if (argument >= 0) own[argument] = reinterpret_cast<std::uint64_t>(to);
    };
    const std::string text = call_.text >= 0 ? text_at(call_.text) : "";
    std::vector<char> buffer(call_.buffer_size);
    const bool has_buffer = call_.buffer >= 0 && arguments_[call_.buffer] != 0;
    point(call_.path, path.c_str());
    point(call_.other_path, other_path.c_str());
    point(call_.text, text.c_str());
    if (has_buffer) point(call_.buffer, buffer.data());
    if (has_buffer && call_.use == Use::kChange) {
      read_memory(thread_, arguments_[call_.buffer], buffer.data(), buffer.size());
    }
    if (syscall(call_.number, own[0], own[1], own[2], own[3], own[4]) < 0) return -errno;
    if (!has_buffer || call_.use == Use::kChange) return 0;
    return std::min(fill_buffer(buffer.data(), buffer.size()), 0L);
  }

  long fill_buffer(char* bytes, std::size_t size) {
    // A caller that a signal has woken may have another use for that memory by now.
    if (ioctl(listener_, SECCOMP_IOCTL_NOTIF_ID_VALID, &id_) != 0) return -EINTR;
    const iovec ours{bytes, size};
    const iovec theirs = at_address(arguments_[call_.buffer], size);
    return process_vm_writev(thread_, &ours, 1, &theirs, 1, 0) < 0 ? -EFAULT
                                                                   : static_cast<long>(size);
  }

  int listener_;
  __u64 id_;
  pid_t thread_;
  const Call& call_;
  Journal& journal_;
  std::array<std::uint64_t, 6> arguments_{};
  int flags_ = 0;
};

}  // namespace

std::size_t read_memory(pid_t process, std::uint64_t address, void* into, std::size_t size) {
  const iovec ours{into, size};
  const iovec theirs = at_address(address, size);
  const ssize_t got = process_vm_readv(process, &ours, 1, &theirs, 1, 0);
  return static_cast<std::size_t>(std::max<ssize_t>(got, 0));
}

void answer_next(int listener, const Map& map, const std::string& excuse, Journal& journal) {
  seccomp_notif notice{};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) return;
  const auto calls = watched_calls();
  const auto call = std::ranges::find(calls, static_cast<unsigned>(notice.data.nr), &Call::number);
  Result result;
  if (call == calls.end() || notice.data.arch != kArchitecture) {
    journal.note(Deed::kEscaped, "");
  } else {
    result = Request(listener, notice, *call, journal).answer(map, excuse);
  }
  seccomp_notif_resp response{.id = notice.id};
  if (!result) response.flags = kContinue;
  if (result) response.val = std::max(*result, 0L);
  if (result) response.error = static_cast<__s32>(std::min(*result, 0L));
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

}  // namespace playprobe::watching
