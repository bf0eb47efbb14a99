// The POSIX implementation of memory, file and clock access.
#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = 1 << 30, PIPE_READ_SIZE = 64 << 10 };

void *os_reserve(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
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

const char *os_write_file(Arena *arena, const char *path, Bytes contents)
{
    // Renaming over a device, a pipe or a link would replace it.
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_whole(path, O_TRUNC, contents);
    const char *temporary =
        path_join(arena, path_directory(arena, path),
                  string_format(arena, ".shc-%d-%llx", getpid(), (long long)os_nanoseconds()));
    const char *fault = write_whole(temporary, O_EXCL, contents);
    if (!fault && rename(temporary, path))
        fault = strerror(errno);
    if (fault)
        unlink(temporary);
    return fault;
}

void os_remove_file(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

bool os_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

const char *os_canonical_path(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_string(arena, resolved, strlen(resolved)) : path;
}

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_directory(Arena *arena, const char *path)
{
    return arena_string(arena, path, (size_t)(path_file_name(path) - path));
}

const char *path_join(Arena *arena, const char *directory, const char *name)
{
    if (name[0] == '/' || !directory[0])
        return name;
    Text path = {.arena = arena};
    text_add(&path, directory);
    if (!string_ends_with(directory, "/"))
        text_add_char(&path, '/');
    text_add(&path, name);
    return text_string(&path);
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
