#include "watch.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/utsname.h>

#include <array>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <thread>

#include "calls.h"
#include "handle.h"
#include "journal.h"
#include "request.h"

namespace playprobe::watching {
namespace {

constexpr int kIdleMilliseconds = 100;
constexpr const char* kSocket = "watch";

// Older headers lack these.
constexpr unsigned kOpenWithOptions = 437;            // openat2.
constexpr unsigned kSetUpRing = 425;                  // io_uring_setup.
constexpr unsigned kSignalsWait = 1U << 5U;           // SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV.
constexpr auto kSetFlags = SECCOMP_IOW(4, __u64);     // SECCOMP_IOCTL_NOTIF_SET_FLAGS.
constexpr unsigned long kAnswerOnTheCallersCore = 1;  // SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP.

// A socket's path may have only 107 bytes, so the folder is named by its descriptor.
template <class Operation>
Handle socket_in(const std::string& folder, Operation operation) {
  const Handle opened(open(folder.c_str(), O_PATH | O_CLOEXEC));
  sockaddr_un address{.sun_family = AF_UNIX};
  std::snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", opened.number(),
                kSocket);
  Handle made(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  const auto* general = reinterpret_cast<const sockaddr*>(&address);
  return operation(made.number(), general, sizeof address) == 0 ? std::move(made) : Handle();
}

// A message that carries one descriptor.
struct Envelope {
  char byte = 0;
  iovec content{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> room{};
  msghdr message{.msg_iov = &content,
                 .msg_iovlen = 1,
                 .msg_control = room.data(),
                 .msg_controllen = room.size()};
};

std::vector<sock_filter> filter() {
  std::vector<sock_filter> code;
  const auto load = [&](unsigned at) { code.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, at)); };
  const auto give = [&](unsigned action) { code.push_back(BPF_STMT(BPF_RET | BPF_K, action)); };
  const auto skip = [&](unsigned value, __u8 if_equal, __u8 otherwise) {
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, if_equal, otherwise));
  };
  // A 32-bit program numbers its calls otherwise. It is noticed as it first sets up its heap.
  constexpr unsigned kGrowHeap32 = 45;
  load(offsetof(seccomp_data, arch));
  skip(kArchitecture, 4, 0);
  load(offsetof(seccomp_data, nr));
  skip(kGrowHeap32, 0, 1);
  give(SECCOMP_RET_USER_NOTIF);
  give(SECCOMP_RET_ALLOW);

  load(offsetof(seccomp_data, nr));
  // Programs do without these, as they must on older kernels.
  for (const unsigned number : {kOpenWithOptions, kSetUpRing}) {
    skip(number, 0, 1);
    give(SECCOMP_RET_ERRNO | ENOSYS);
  }
  // With a descriptor these are mostly `fstat`, of a file that was watched as it was opened.
  for (const unsigned number : {SYS_newfstatat, SYS_statx}) {
    skip(number, 0, 4);
    load(offsetof(seccomp_data, args));
    skip(static_cast<unsigned>(AT_FDCWD), 0, 1);
    give(SECCOMP_RET_USER_NOTIF);
    give(SECCOMP_RET_ALLOW);
  }
  for (const Call& call : watched_calls()) {
    skip(call.number, 0, 1);
    give(SECCOMP_RET_USER_NOTIF);
  }
  give(SECCOMP_RET_ALLOW);
  return code;
}

Handle install_filter() {
  std::vector<sock_filter> code = filter();
  const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
  const auto install = [&](unsigned more) {
    const auto flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW | more;
    return Handle(static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program)));
  };
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  Handle listener = install(kSignalsWait);  // From Linux 5.19.
  return listener ? std::move(listener) : install(0);
}

// A filter cannot be taken off again, so this has to be known before there is one.
bool can_hand_over_files() {
  utsname system{};
  uname(&system);
  return strverscmp(system.release, "5.9") >= 0;
}

// The other half of `join`.
Handle admit(int door) {
  const Handle peer(accept4(door, nullptr, nullptr, SOCK_CLOEXEC));
  ucred who{};
  socklen_t size = sizeof who;
  getsockopt(peer.number(), SOL_SOCKET, SO_PEERCRED, &who, &size);
  std::uint64_t address = 0;
  char byte = 0;
  if (recv(peer.number(), &address, sizeof address, 0) <= 0) return Handle();
  if (!can_hand_over_files() || read_memory(who.pid, address, &byte, 1) == 0) return Handle();
  send(peer.number(), &byte, 1, MSG_NOSIGNAL);

  Envelope envelope;
  if (recvmsg(peer.number(), &envelope.message, MSG_CMSG_CLOEXEC) <= 0) return Handle();
  const cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  int listener = -1;
  if (header != nullptr) std::memcpy(&listener, CMSG_DATA(header), sizeof listener);
  ioctl(listener, kSetFlags, kAnswerOnTheCallersCore);
  return Handle(listener);
}

void serve(const Watch& watch, const Handle& door, Journal& journal) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  Handle listener;
  while (true) {
    // A debugger may start its program again, once the first has ended.
    pollfd ready{.fd = listener ? listener.number() : door.number(), .events = POLLIN};
    if (poll(&ready, 1, kIdleMilliseconds) <= 0) {
      if (mode_of(watch.folder) == 0) return;
    } else if (!listener) {
      if (!(listener = admit(door.number()))) journal.note(Deed::kEscaped, "");
    } else if ((ready.revents & POLLIN) != 0) {
      answer_next(listener.number(), watch.map, watch.excuse, journal);
    } else {
      listener = Handle();
    }
  }
}

}  // namespace

void start(Watch watch) {
  Journal journal(watch.journal, watch.copy);
  if (!journal) throw std::system_error(errno, std::generic_category());
  Handle door = socket_in(watch.folder, bind);
  if (!door || listen(door.number(), 1) != 0) return journal.note(Deed::kEscaped, "");
  std::thread([watch = std::move(watch), door = std::move(door),
               journal = std::move(journal)]() mutable {
    serve(watch, door, journal);
  }).detach();
}

void join(const std::string& folder) {
  const Handle peer = socket_in(folder, connect);
  Envelope envelope;
  const auto address = reinterpret_cast<std::uint64_t>(&envelope.byte);
  if (send(peer.number(), &address, sizeof address, MSG_NOSIGNAL) <= 0) return;
  if (recv(peer.number(), &envelope.byte, 1, 0) <= 0) return;
  const Handle listener = install_filter();
  if (!listener) return;

  const int number = listener.number();
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  header->cmsg_len = CMSG_LEN(sizeof number);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &number, sizeof number);
  sendmsg(peer.number(), &envelope.message, MSG_NOSIGNAL);
}

}  // namespace playprobe::watching
