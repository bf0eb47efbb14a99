// The Linux implementation of files that processes share.
#include "base/shared_file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

static bool is_remote(int descriptor)
{
    static const uint32_t kinds[] = {NFS_SUPER_MAGIC, SMB_SUPER_MAGIC,  0xFF534D42 /* CIFS */,
                                     AFS_SUPER_MAGIC, CEPH_SUPER_MAGIC, 0xFE534D42 /* SMB2 */};
    struct statfs status = {0};
    fstatfs(descriptor, &status);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if ((uint32_t)status.f_type == kinds[i])
            return true;
    }
    return false;
}

bool shared_file_open(SharedFile *file, const char *path, bool writes)
{
    // Opening a pipe would otherwise wait for its other end.
    int descriptor = open(
        path, (writes ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    *file = (SharedFile){descriptor, descriptor >= 0, descriptor >= 0 && writes};
    if (file->is_writable && is_remote(descriptor))
        shared_file_close(file);
    return file->is_open;
}

void shared_file_close(SharedFile *file)
{
    if (file->is_open)
        close(file->descriptor);
    *file = (SharedFile){0};
}

bool shared_file_lock(SharedFile *file, uint64_t deadline)
{
    enum { FIRST_PAUSE = 50, LONGEST_PAUSE = 2000 };
    for (uint32_t pause = FIRST_PAUSE; flock(file->descriptor, LOCK_EX | LOCK_NB);
         pause += pause < LONGEST_PAUSE ? pause : 0) {
        if ((errno != EWOULDBLOCK && errno != EINTR) || os_nanoseconds() > deadline)
            return false;
        os_sleep(pause);
    }
    return true;
}

void shared_file_unlock(SharedFile *file)
{
    if (file->is_open)
        flock(file->descriptor, LOCK_UN);
}

bool shared_file_is_at(const SharedFile *file, const char *path, uint64_t *size)
{
    struct stat status;
    FileStatus named = os_file_status(path);
    *size = named.size;
    return !fstat(file->descriptor, &status) && status.st_ino == named.inode &&
           status.st_dev == named.device;
}

bool shared_file_read(const SharedFile *file, uint64_t offset, void *bytes, size_t size)
{
    return pread(file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

bool shared_file_write(SharedFile *file, uint64_t offset, const void *bytes, size_t size)
{
    return pwrite(file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

void os_close_on_exec(int descriptor)
{
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

uint32_t os_page_size(void)
{
    return (uint32_t)sysconf(_SC_PAGESIZE);
}

uint64_t os_file_size_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) ? UINT64_MAX : limit.rlim_cur;
}
