// Loaded with LD_PRELOAD, this numbers every call that changes a file, and spoils the one at FAULT_AT.
//
// FAULT=fail  That call fails.
// FAULT=full  From that call on, whatever needs room fails. The first such write is half done.
// FAULT=gone  From that call on, everything fails, as if the disk had been unplugged.
// FAULT=kill  The program is killed in that call.
//
// FAULT_LOG names a file that gets a line for each call. With FAULT_NO_LINKS there are no hard links.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, LONGEST_PATH = 4096 };

static long calls;

static int is_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

// Logs a call, and gives how far past the fault it is: 0 for the very one.
static long count(const char *call, const char *path, const char *other) {
    const char *log = getenv("FAULT_LOG"), *at = getenv("FAULT_AT");
    if (log) {
        char line[3 * LONGEST_PATH];
        int length = snprintf(line, sizeof line, "%s\t%s\t%s\n", call, path, other);
        int file = syscall(SYS_openat, AT_FDCWD, log, O_WRONLY | O_APPEND | O_CREAT, 0600);
        syscall(SYS_write, file, line, length);
        close(file);
    }
    return at ? __atomic_fetch_add(&calls, 1, __ATOMIC_SEQ_CST) - atol(at) : -1;
}

static int fails(long past, int needs_room) {
    if (past == 0 && is_fault("kill")) kill(getpid(), SIGKILL);
    int is_full = past >= 0 && needs_room && is_fault("full");
    int is_broken = (past == 0 && is_fault("fail")) || (past >= 0 && is_fault("gone"));
    if (is_full || is_broken) errno = is_full ? ENOSPC : EIO;
    return is_full || is_broken;
}

static long count_open_file(const char *call, int file) {
    char link[32], path[LONGEST_PATH] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return count(call, readlink(link, path, sizeof path - 1) > 0 ? path : "", "");
}

ssize_t write(int file, const void *bytes, size_t length) {
    struct stat status;
    if (file <= 2 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return syscall(SYS_write, file, bytes, length);
    long past = count_open_file("write", file);
    off_t at = lseek(file, 0, SEEK_CUR);
    size_t overwritten = status.st_size - at, in_page = PAGE - at % PAGE;
    int grows = length > overwritten;
    // Linux looks for a kill between pages. What is added at the end is cut anywhere, as a limit on size does.
    size_t part = grows ? overwritten + (length - overwritten) / 2 : in_page < length ? in_page : 0;
    if (past == 0 && is_fault("kill")) syscall(SYS_write, file, bytes, part);
    if (past == 0 && is_fault("full") && grows && part > 0) return syscall(SYS_write, file, bytes, part);
    return fails(past, grows) ? -1 : syscall(SYS_write, file, bytes, length);
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    if (flags & (O_CREAT | O_TRUNC) && fails(count("create", path, ""), 1)) return -1;
    return syscall(SYS_openat, AT_FDCWD, path, flags | O_LARGEFILE, mode);
}

// No test outlives the machine, so nothing need really reach the disk.
int fsync(int file) { return fails(count_open_file("sync", file), 1) ? -1 : 0; }

int ftruncate64(int file, off64_t length) {
    return fails(count_open_file("truncate", file), 0) ? -1 : syscall(SYS_ftruncate, file, length);
}

int fchmod(int file, mode_t mode) {
    return fails(count_open_file("chmod", file), 0) ? -1 : syscall(SYS_fchmod, file, mode);
}

int rename(const char *from, const char *to) {
    return fails(count("rename", from, to), access(to, F_OK)) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    if (getenv("FAULT_NO_LINKS")) return errno = EPERM, -1;
    return fails(count("link", from, to), 1) ? -1 : syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

int mkdir(const char *path, mode_t mode) {
    return fails(count("mkdir", path, ""), 1) ? -1 : mkdirat(AT_FDCWD, path, mode);
}

int unlinkat(int folder, const char *path, int flags) {
    return fails(count("remove", path, ""), 0) ? -1 : syscall(SYS_unlinkat, folder, path, flags);
}

int unlink(const char *path) { return unlinkat(AT_FDCWD, path, 0); }

int rmdir(const char *path) { return unlinkat(AT_FDCWD, path, AT_REMOVEDIR); }
