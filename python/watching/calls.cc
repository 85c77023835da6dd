#include "calls.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <ctime>

namespace playprobe::watching {
namespace {

using enum Use;

constexpr unsigned kChangeModeWithFlags = 452;  // fchmodat2, which older headers lack.
constexpr unsigned kAccessWithFlags = 439;      // faccessat2.
constexpr std::size_t kStat = sizeof(struct stat);
constexpr std::size_t kTwoTimes = 2 * sizeof(timespec);

// clang-format off
constexpr Call kCalls[] = {
    // number            use        follows path folder flags other_path, other_folder, text, buffer
    {SYS_openat,         kOpen,     true,   1,   0,     2},
    {SYS_newfstatat,     kLook,     true,   1,   0,     3,    -1, -1, -1, 2, kStat},
    {SYS_statx,          kLook,     true,   1,   0,     2,    -1, -1, -1, 4, sizeof(struct statx)},
    {SYS_faccessat,      kLook,     true,   1,   0},
    {kAccessWithFlags,   kLook,     true,   1,   0,     3},
    {SYS_readlinkat,     kReadLink, false,  1,   0,     -1,   -1, -1, -1, 2},
    {SYS_mkdirat,        kChange,   false,  1,   0},
    {SYS_mknodat,        kChange,   false,  1,   0},
    {SYS_unlinkat,       kChange,   false,  1,   0},
    {SYS_renameat,       kChange,   false,  1,   0,     -1,   3,  2},
    {SYS_renameat2,      kChange,   false,  1,   0,     -1,   3,  2},
    {SYS_linkat,         kChange,   false,  1,   0,     -1,   3,  2},
    {SYS_symlinkat,      kChange,   false,  2,   1,     -1,   -1, -1, 0},
    {SYS_fchmodat,       kChange,   true,   1,   0},
    {kChangeModeWithFlags, kChange, true,   1,   0,     3},
    {SYS_fchownat,       kChange,   true,   1,   0,     4},
    {SYS_truncate,       kChange,   true,   0},
    {SYS_utimensat,      kChange,   true,   1,   0,     3,    -1, -1, -1, 2, kTwoTimes},
    {SYS_setxattr,       kLabel,    true,   0},
    {SYS_lsetxattr,      kLabel,    false,  0},
    {SYS_removexattr,    kLabel,    true,   0},
    {SYS_lremovexattr,   kLabel,    false,  0},
    {SYS_execve,         kEnter,    true,   0},
    {SYS_execveat,       kEnter,    true,   1,   0,     4},
    {SYS_chdir,          kEnter,    true,   0},
#ifdef __x86_64__
    {SYS_open,           kOpen,     true,   0,   -1,    1},
    {SYS_creat,          kOpen,     true,   0},
    {SYS_stat,           kLook,     true,   0,   -1,    -1,   -1, -1, -1, 1, kStat},
    {SYS_lstat,          kLook,     false,  0,   -1,    -1,   -1, -1, -1, 1, kStat},
    {SYS_access,         kLook,     true,   0},
    {SYS_readlink,       kReadLink, false,  0,   -1,    -1,   -1, -1, -1, 1},
    {SYS_mkdir,          kChange,   false,  0},
    {SYS_mknod,          kChange,   false,  0},
    {SYS_rmdir,          kChange,   false,  0},
    {SYS_unlink,         kChange,   false,  0},
    {SYS_rename,         kChange,   false,  0,   -1,    -1,   1},
    {SYS_link,           kChange,   false,  0,   -1,    -1,   1},
    {SYS_symlink,        kChange,   false,  1,   -1,    -1,   -1, -1, 0},
    {SYS_chmod,          kChange,   true,   0},
    {SYS_chown,          kChange,   true,   0},
    {SYS_lchown,         kChange,   false,  0},
    {SYS_utime,          kChange,   true,   0,   -1,    -1,   -1, -1, -1, 1, 2 * sizeof(time_t)},
    {SYS_utimes,         kChange,   true,   0,   -1,    -1,   -1, -1, -1, 1, kTwoTimes},
    {SYS_futimesat,      kChange,   true,   1,   0,     -1,   -1, -1, -1, 2, kTwoTimes},
#endif
};
// clang-format on

}  // namespace

std::span<const Call> watched_calls() { return kCalls; }

}  // namespace playprobe::watching
