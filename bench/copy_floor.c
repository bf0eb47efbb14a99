// The least that a compiler with a warm cache must do: read and hash its sources, and write its
// output, which this takes from a file that has it.
//
//     copy-floor CACHED OUTPUT SOURCE...
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char *read_whole(const char *path, size_t *size)
{
    struct stat status;
    int file = open(path, O_RDONLY);
    char *bytes = file >= 0 && !fstat(file, &status) ? malloc((size_t)status.st_size + 1) : NULL;
    if (!bytes || read(file, bytes, (size_t)status.st_size) != status.st_size)
        exit(1);
    close(file);
    *size = (size_t)status.st_size;
    return bytes;
}

int main(int count, char **arguments)
{
    size_t size;
    volatile uint64_t hash = 0;
    for (int i = 3; i < count; i++) {
        char *source = read_whole(arguments[i], &size);
        hash ^= XXH3_128bits(source, size).low64;
        free(source);
    }
    if (count < 3)
        return 1;
    char *code = read_whole(arguments[1], &size);
    int file = open(arguments[2], O_WRONLY | O_CREAT | O_TRUNC, 0666);
    bool is_written = write(file, code, size) == (ssize_t)size && !close(file);
    free(code);
    return !is_written;
}
