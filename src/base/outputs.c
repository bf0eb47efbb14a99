// Writes files so that each appears whole or not at all.
#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Signals belong to the process, so these do too. Only os_guard_outputs makes them matter.
static atomic_int temporary_count, waiting_signal;

static void end_if_signalled(void)
{
    if (!waiting_signal || temporary_count)
        return;
    signal(waiting_signal, SIG_DFL);
    kill(getpid(), waiting_signal);
}

static void note_signal(int number)
{
    waiting_signal = number;
    end_if_signalled();
}

void os_guard_outputs(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction guard = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_NODEFER};
        struct sigaction before;
        if (!sigaction(signals[i], &guard, &before) && before.sa_handler == SIG_IGN)
            signal(signals[i], SIG_IGN);
    }
    // A write past `ulimit -f` must fail as any other does.
    signal(SIGXFSZ, SIG_IGN);
}

static const char *write_whole(const char *path, int flags, Bytes contents)
{
    int file = waiting_signal ? -1 : open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    if (file < 0)
        return strerror(waiting_signal ? EINTR : errno);
    const char *fault = NULL;
    for (size_t done = 0; done < contents.size && !fault;) {
        ssize_t written = write(file, contents.data + done, contents.size - done);
        if (written < 0 && errno != EINTR)
            fault = strerror(errno);
        else if (waiting_signal)
            fault = strerror(EINTR);
        done += written > 0 ? (size_t)written : 0;
    }
    if (close(file) && !fault)
        fault = strerror(errno);
    return fault;
}

// The file at the end of a chain of links, which need not exist. Null for what cannot be replaced:
// a device, a pipe, or one of the process's own streams, which /proc links to.
static const char *find_destination(Arena *arena, const char *path, struct stat *status)
{
    enum { MAX_LINKS = 40 };
    for (int hops = 0; hops < MAX_LINKS; hops++) {
        if (lstat(path, status)) {
            status->st_mode = 0;
            return path;
        }
        if (!S_ISLNK(status->st_mode))
            return S_ISREG(status->st_mode) ? path : NULL;
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0 || status->st_dev == os_file_status("/proc/self").device)
            return NULL;
        path = path_join(arena, path_directory(arena, path),
                         arena_string(arena, target, (size_t)length));
    }
    return NULL;
}

static void forget_temporary(StagedFile *file)
{
    file->temporary = NULL;
    temporary_count--;
    end_if_signalled();
}

const char *os_stage_file(Arena *arena, StagedFile *file)
{
    static atomic_uint serial;
    struct stat status;
    file->destination = find_destination(arena, file->path, &status);
    if (!file->destination)
        return S_ISDIR(status.st_mode) ? strerror(EISDIR) : NULL;
    file->replaces = status.st_mode;
    file->temporary = path_join(arena, path_directory(arena, file->destination),
                                string_format(arena, ".shc-%llx-%x", (long long)os_nanoseconds(),
                                              serial++ ^ getpid() << 8));
    temporary_count++;
    const char *fault = write_whole(file->temporary, O_EXCL, file->contents);
    if (fault)
        os_discard_file(file);
    return fault;
}

const char *os_commit_file(StagedFile *file)
{
    if (!file->temporary)
        return write_whole(file->path, O_TRUNC, file->contents);
    // To rename over a file, ext4 first sends the new one to the disk, which takes ten times as
    // long.
    bool is_swapped = file->replaces && !renameat2(AT_FDCWD, file->temporary, AT_FDCWD,
                                                   file->destination, RENAME_EXCHANGE);
    const char *fault = is_swapped ? NULL : os_rename_file(file->temporary, file->destination);
    if (fault || is_swapped)
        unlink(file->temporary);
    forget_temporary(file);
    return fault;
}

void os_discard_file(StagedFile *file)
{
    if (!file->temporary)
        return;
    unlink(file->temporary);
    forget_temporary(file);
}

const char *os_write_file(Arena *arena, const char *path, Bytes contents)
{
    StagedFile file = {path, contents, NULL};
    const char *fault = os_stage_file(arena, &file);
    return fault ? fault : os_commit_file(&file);
}
