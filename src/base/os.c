// The POSIX implementation of memory, file and clock access.
#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = 1 << 30, PIPE_READ_SIZE = 64 << 10, LARGE_PAGE_SIZE = 2 << 20 };

static void *reserve_at(void *hint, size_t size)
{
    void *memory = mmap(hint, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *os_reserve(size_t size)
{
    return reserve_at(NULL, size);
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

void os_prepare_heap_for_growth(void)
{
    enum { STEP = 32 << 20 };
    mallopt(M_TOP_PAD, STEP);
    mallopt(M_MMAP_THRESHOLD, STEP);
    char *start = malloc(LARGE_PAGE_SIZE);
    if (!start)
        return;
    // What lies before the next large page stays taken.
    size_t skipped = (0 - (uintptr_t)start) % LARGE_PAGE_SIZE;
    madvise(start + skipped, STEP, MADV_HUGEPAGE);
    (void)!realloc(start, skipped + 1); // NOLINT(clang-analyzer-unix.Malloc)
}

static bool has_limit(int resource)
{
    struct rlimit limit;
    return !getrlimit(resource, &limit) && limit.rlim_cur != RLIM_INFINITY;
}

void *os_reserve_extensible(size_t *size, size_t small_size)
{
    enum { FIRST_PLACE = 64, LAST_PLACE = 4096 };
    size_t step = *size;
    char *memory = has_limit(RLIMIT_AS) || has_limit(RLIMIT_DATA)
                       ? NULL
                       : os_reserve_for_growth(step, small_size);
    if (memory)
        return memory;
    // Far below where the system is putting mappings, none will come to lie in the way.
    *size = small_size;
    char *near = os_reserve(small_size);
    os_unreserve(near, small_size);
    for (size_t place = FIRST_PLACE; near && place < LAST_PLACE; place++) {
        char *wanted = near - (uintptr_t)near % step - place * step;
        memory = reserve_at(wanted, small_size);
        if (memory == wanted)
            return memory;
        os_unreserve(memory, small_size);
    }
    return NULL;
}

bool os_extend(void *memory, size_t size, size_t new_size)
{
    return mremap(memory, size, new_size, 0) != MAP_FAILED;
}

void os_unreserve(void *memory, size_t size)
{
    if (memory)
        munmap(memory, size);
}

static const char *read_all(Arena *arena, int file, uint64_t size, Bytes *contents)
{
    Text text = {.arena = arena};
    // Asking for a byte more shows whether the file has grown.
    while (!size || text.count != size) {
        if (size > MAX_FILE_SIZE || text.count > MAX_FILE_SIZE)
            return "the file is larger than 1 GiB";
        size_t wanted = text.count < size ? size - text.count + 1 : PIPE_READ_SIZE;
        VEC_RESERVE(arena, &text, wanted);
        ssize_t got = read(file, text.items + text.count, wanted);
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

const char *os_read_sized_file(Arena *arena, const char *path, uint64_t size, Bytes *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    const char *fault = read_all(arena, file, size, contents);
    close(file);
    return fault;
}

const char *os_read_file(Arena *arena, const char *path, Bytes *contents)
{
    return os_read_sized_file(arena, path, os_file_status(path).size, contents);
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
    fault = S_ISDIR(status.st_mode) ? strerror(EISDIR) : fault;
    size_t size = fault ? 0 : (size_t)status.st_size;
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
                        (uint64_t)status.st_ctim.tv_sec * 1000000000u + status.st_ctim.tv_nsec,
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
