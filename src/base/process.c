// The Linux implementation of isolating, running and loading code.
#include "base/process.h"

#include "base/os.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Neither the host's handlers nor a core dump may see the end of an isolated process.
static void end_quietly_on_faults(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGALRM, SIGXFSZ};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], _exit);
}

// Whether all the bytes went through the pipe.
static bool transfer(int pipe, char *bytes, size_t size, bool writes)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            writes ? write(pipe, bytes + done, size - done) : read(pipe, bytes + done, size - done);
        if (!count || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

// A copy of this process, and the end of the pipe that leads from it. `id` is 0 in the copy itself,
// and negative if there is none.
typedef struct Copy {
    pid_t id;
    int pipe;
} Copy;

static Copy start_copy(uint32_t seconds)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return (Copy){-1, -1};
    pid_t child = fork();
    if (child) {
        close(ends[1]);
        return (Copy){child, ends[0]};
    }
    end_quietly_on_faults();
    os_prepare_heap_for_growth();
    int results = fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1);
    close(ends[0]);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    alarm(seconds);
    return (Copy){0, results};
}

static void finish_copy(Copy copy)
{
    if (copy.pipe >= 0)
        close(copy.pipe);
    while (copy.id > 0 && waitpid(copy.id, NULL, 0) < 0 && errno == EINTR) {
    }
}

bool process_isolate(void (*work)(const void *context, void *result), const void *context,
                     void *result, size_t size, uint32_t seconds)
{
    Copy copy = start_copy(seconds);
    if (!copy.id) {
        work(context, result);
        _exit(!transfer(copy.pipe, result, size, true));
    }
    bool is_whole = transfer(copy.pipe, result, size, false);
    finish_copy(copy);
    return is_whole;
}

bool process_isolate_text(Arena *arena, bool (*work)(const void *context, const char **text),
                          const void *context, uint32_t seconds, const char **text)
{
    struct {
        size_t size, succeeded;
    } head;
    Copy copy = start_copy(seconds);
    if (!copy.id) {
        head.succeeded = work(context, text);
        head.size = strlen(*text) + 1;
        _exit(!transfer(copy.pipe, (char *)&head, sizeof head, true) ||
              !transfer(copy.pipe, (char *)*text, head.size, true));
    }
    bool has_head = transfer(copy.pipe, (char *)&head, sizeof head, false);
    char *bytes = has_head ? arena_try_take(arena, head.size) : NULL;
    bool is_whole = bytes && transfer(copy.pipe, bytes, head.size, false);
    finish_copy(copy);
    if (has_head && !bytes)
        longjmp(arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    *text = is_whole ? bytes : "it crashed, or could not be started";
    return is_whole && head.succeeded;
}

static int spawn(pid_t *child, Strings command, int output)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    error = posix_spawnp(child, command.items[0], &actions, NULL, (char *const *)command.items,
                         environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

const char *process_run(Arena *arena, Strings command, Bytes *output)
{
    // Nothing is allocated while the child runs, since that may jump. The rest is dropped.
    enum { KEPT_SIZE = 1 << 14, CHUNK_SIZE = 1 << 12 };
    char *text = arena_take(arena, KEPT_SIZE + CHUNK_SIZE);
    size_t size = 0;
    VEC_PUSH(arena, &command, NULL);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return strerror(errno);
    pid_t child = 0;
    int error = spawn(&child, command, ends[1]);
    close(ends[1]);
    for (ssize_t got = 1; !error && (got > 0 || (got < 0 && errno == EINTR));) {
        got = read(ends[0], text + size, CHUNK_SIZE);
        size += got > 0 ? (size_t)got : 0;
        size = size < KEPT_SIZE ? size : KEPT_SIZE;
    }
    close(ends[0]);
    text[size] = 0;
    *output = (Bytes){text, size};
    int status = 0;
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (error)
        return strerror(error);
    return status ? "it failed" : NULL;
}

const char *process_make_folder(Arena *arena, const char **path)
{
    const char *parent = os_environment("TMPDIR");
    *path = mkdtemp((char *)string_format(arena, "%s%s/shc-XXXXXX",
                                          parent && parent[0] != '/' ? "./" : "",
                                          parent ? parent : "/tmp"));
    return *path ? NULL : strerror(errno);
}

void process_remove_folder(const char *path)
{
    rmdir(path);
}

typedef struct OwnCode {
    const char *path; // empty for the main program
    Bytes build_id;
} OwnCode;

static Bytes find_build_id(const char *notes, size_t size, size_t alignment)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        at = (at + sizeof *note + note->n_namesz + alignment - 1) & -alignment;
        if (note->n_type == NT_GNU_BUILD_ID && memcmp(note + 1, "GNU", 4) == 0)
            return (Bytes){notes + at, note->n_descsz};
        at = (at + note->n_descsz + alignment - 1) & -alignment;
    }
    return (Bytes){0};
}

static int examine_object(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    OwnCode code = {object->dlpi_name, {0}};
    bool is_own = false;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        is_own |=
            segment->p_type == PT_LOAD && (uintptr_t)examine_object - start < segment->p_memsz;
        const char *table = (const char *)object->dlpi_phdr;
        if (segment->p_type == PT_NOTE && !code.build_id.size)
            code.build_id = find_build_id(table + (start - (uintptr_t)table), segment->p_memsz,
                                          segment->p_align == 8 ? 8 : 4);
    }
    if (is_own)
        *(OwnCode *)context = code;
    return is_own;
}

bool process_build_id(Hash128 *id)
{
    OwnCode code = {"", {0}};
    dl_iterate_phdr(examine_object, &code);
    *id = hash_bytes_128(code.build_id.data, code.build_id.size);
    return code.build_id.size;
}

const char *process_code_directory(Arena *arena)
{
    OwnCode code = {"", {0}};
    dl_iterate_phdr(examine_object, &code);
    char path[PATH_MAX];
    return realpath(code.path[0] ? code.path : "/proc/self/exe", path) ? path_directory(arena, path)
                                                                       : "/";
}

void *process_load_symbol(Arena *arena, const char *path, const char *name, const char **fault)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, name) : NULL;
    const char *message = symbol ? NULL : dlerror();
    if (!symbol)
        *fault = string_copy(arena, message ? message : "it is empty");
    return symbol;
}
