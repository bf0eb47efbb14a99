// The POSIX implementation of memory, file and clock access.
#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <locale.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = 1 << 30, PIPE_READ_SIZE = 64 << 10, LARGE_PAGE_SIZE = 2 << 20 };

void *os_reserve(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *os_reserve_for_growth(size_t size, size_t small_size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size = (size + page - 1) / page * page;
    char *whole = os_reserve(size + LARGE_PAGE_SIZE);
    if (!whole)
        return NULL;
    // No large page fits before the first boundary.
    size_t skipped = (0 - ((uintptr_t)whole + small_size)) % LARGE_PAGE_SIZE;
    if (skipped)
        munmap(whole, skipped);
    munmap(whole + skipped + size, LARGE_PAGE_SIZE - skipped);
    madvise(whole + skipped, size, MADV_HUGEPAGE);
    return whole + skipped;
}

void os_unreserve(void *memory, size_t size)
{
    if (memory)
        munmap(memory, size);
}

static const char *read_all(Arena *arena, int file, Bytes *contents)
{
    struct stat status;
    if (fstat(file, &status))
        return strerror(errno);
    bool is_sized = S_ISREG(status.st_mode) && status.st_size > 0;
    Text text = {.arena = arena};
    for (;;) {
        if (status.st_size > MAX_FILE_SIZE || text.count > MAX_FILE_SIZE)
            return "the file is larger than 1 GiB";
        size_t wanted = is_sized ? (size_t)status.st_size - text.count : PIPE_READ_SIZE;
        VEC_RESERVE(arena, &text, wanted + 1);
        ssize_t got = wanted ? read(file, text.items + text.count, wanted) : 0;
        if (got < 0 && errno != EINTR)
            return strerror(errno);
        if (got == 0)
            break;
        text.count += got > 0 ? (uint32_t)got : 0;
    }
    text.items[text.count] = 0;
    *contents = text_bytes(&text);
    return NULL;
}

const char *os_read_file(Arena *arena, const char *path, Bytes *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    const char *fault = read_all(arena, file, contents);
    close(file);
    return fault;
}

static const char *write_whole(const char *path, int flags, Bytes contents)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    if (file < 0)
        return strerror(errno);
    const char *fault = NULL;
    for (size_t done = 0; done < contents.size && !fault;) {
        ssize_t written = write(file, contents.data + done, contents.size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            fault = strerror(errno);
    }
    if (close(file) && !fault)
        fault = strerror(errno);
    return fault;
}

const char *os_stage_file(Arena *arena, StagedFile *file)
{
    static atomic_uint serial;
    struct stat status;
    bool exists = lstat(file->path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return strerror(EISDIR);
    if (exists && !S_ISREG(status.st_mode))
        return NULL;
    file->temporary = path_join(arena, path_directory(arena, file->path),
                                string_format(arena, ".shc-%llx-%x", (long long)os_nanoseconds(),
                                              serial++ ^ getpid() << 8));
    const char *fault = write_whole(file->temporary, O_EXCL, file->contents);
    if (fault)
        os_discard_file(file);
    return fault;
}

const char *os_commit_file(StagedFile *file)
{
    if (!file->temporary)
        return write_whole(file->path, O_TRUNC, file->contents);
    const char *fault = os_rename_file(file->temporary, file->path);
    if (fault)
        os_discard_file(file);
    file->temporary = NULL;
    return fault;
}

void os_discard_file(StagedFile *file)
{
    if (file->temporary)
        unlink(file->temporary);
    file->temporary = NULL;
}

const char *os_write_file(Arena *arena, const char *path, Bytes contents)
{
    StagedFile file = {path, contents, NULL};
    const char *fault = os_stage_file(arena, &file);
    return fault ? fault : os_commit_file(&file);
}

void os_remove_file(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

const char *os_rename_file(const char *from, const char *to)
{
    return rename(from, to) ? strerror(errno) : NULL;
}

const char *os_map_file(const char *path, Bytes *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    struct stat status = {0};
    const char *fault = fstat(file, &status) ? strerror(errno) : NULL;
    size_t size = (size_t)status.st_size;
    void *memory = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    if (memory == MAP_FAILED)
        fault = strerror(errno);
    *contents = fault ? (Bytes){0} : (Bytes){memory, size};
    close(file);
    return fault;
}

void os_unmap_file(Bytes contents)
{
    os_unreserve((void *)contents.data, contents.size);
}

FileStatus os_file_status(const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return (FileStatus){0};
    return (FileStatus){status.st_dev, status.st_ino, (uint64_t)status.st_size,
                        (uint64_t)status.st_mtim.tv_sec * 1000000000u + status.st_mtim.tv_nsec,
                        S_ISDIR(status.st_mode) ? FILE_DIRECTORY : FILE_PLAIN};
}

const char *os_make_directory(const char *path, bool is_private)
{
    mode_t mode = is_private ? 0700 : 0777;
    if (mkdir(path, mode) == 0 || errno == EEXIST)
        return NULL;
    char parent[PATH_MAX];
    size_t length = strlen(path);
    if (errno != ENOENT || length >= sizeof parent)
        return strerror(errno);
    memcpy(parent, path, length + 1);
    for (size_t i = 1; i < length; i++) {
        parent[i] = (char)(path[i] == '/' ? 0 : path[i]);
        if (!parent[i])
            mkdir(parent, mode);
        parent[i] = path[i];
    }
    return mkdir(path, mode) == 0 || errno == EEXIST ? NULL : strerror(errno);
}

const char *os_list_directory(Arena *arena, const char *path, Strings *names)
{
    DIR *directory = opendir(path);
    if (!directory)
        return strerror(errno);
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_name[0] != '.')
            VEC_PUSH(arena, names, string_copy(arena, entry->d_name));
    }
    closedir(directory);
    strings_sort(names);
    return NULL;
}

static const char *convert_to_utf8(Arena *arena, const char *encoding, Bytes encoded, Bytes *text)
{
    size_t room = encoded.size * 2;
    char *start = arena_zeroed(arena, room + 1);
    char *output = start;
    char *input = (char *)encoded.data;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return strerror(errno);
    bool failed = iconv(converter, &input, &encoded.size, &output, &room) == (size_t)-1;
    iconv_close(converter);
    *text = (Bytes){start, (size_t)(output - start)};
    return failed ? string_format(arena, "it is not valid %s", encoding) : NULL;
}

const char *os_decode_text(Arena *arena, Bytes encoded, Bytes *text)
{
    static const struct {
        const char *mark;
        size_t size;
        const char *encoding;
    } marks[] = {{"\xEF\xBB\xBF", 3, NULL},
                 {"\xFF\xFE\0\0", 4, "UTF-32"},
                 {"\0\0\xFE\xFF", 4, "UTF-32"},
                 {"\xFF\xFE", 2, "UTF-16"},
                 {"\xFE\xFF", 2, "UTF-16"}};
    *text = encoded;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (encoded.size < marks[i].size || memcmp(encoded.data, marks[i].mark, marks[i].size) != 0)
            continue;
        if (marks[i].encoding)
            return convert_to_utf8(arena, marks[i].encoding, encoded, text);
        *text = (Bytes){encoded.data + marks[i].size, encoded.size - marks[i].size};
        break;
    }
    return NULL;
}

double os_parse_real(const char *digits, const char **end)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double value = strtod_l(digits, (char **)end, plain);
    freelocale(plain);
    return value;
}

uint64_t os_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

void os_sleep(uint32_t microseconds)
{
    usleep(microseconds);
}

const char *os_environment(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}
