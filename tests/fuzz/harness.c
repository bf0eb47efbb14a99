// Gives the library an input as its files.
#include "harness.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char divider[] = "\n//// ";

static bool ends_with(Bytes name, const char *suffix)
{
    size_t length = strlen(suffix);
    return name.size >= length && memcmp(name.data + name.size - length, suffix, length) == 0;
}

FuzzFiles fuzz_split(const uint8_t *data, size_t size)
{
    FuzzFiles files = {{{"main.slang", strlen("main.slang")}}, {{(const char *)data, size}}, 1};
    const char *end = (const char *)data + size;
    for (; files.count < MAX_FUZZ_FILES; files.count++) {
        Bytes *last = &files.contents[files.count - 1];
        Bytes last_name = files.names[files.count - 1];
        const char *line = memmem(last->data, last->size, divider, strlen(divider));
        if (!line || ends_with(last_name, "-module") || ends_with(last_name, ".shcpack"))
            break;
        const char *name = line + strlen(divider);
        const char *name_end = memchr(name, '\n', (size_t)(end - name));
        if (!name_end)
            break;
        last->size = (size_t)(line - last->data);
        files.names[files.count] = (Bytes){name, (size_t)(name_end - name)};
        files.contents[files.count] = (Bytes){name_end + 1, (size_t)(end - name_end - 1)};
    }
    return files;
}

static bool read_file(void *context, const char *path, const void **data, size_t *size)
{
    const FuzzFiles *files = context;
    for (size_t i = 0; i < files->count; i++) {
        if (files->names[i].size == strlen(path) && ends_with(files->names[i], path)) {
            *data = files->contents[i].data;
            *size = files->contents[i].size;
            return true;
        }
    }
    return false;
}

ShcSession *fuzz_session(const FuzzFiles *files)
{
    return shc_session_create(&(ShcSessionOptions){.files = {(void *)files, read_file}});
}

bool fuzz_link(ShcSession *session, const ShcLinkRequest *request)
{
    ShcResult *result = shc_link(session, request);
    const char *diagnostics = shc_result_diagnostics(result);
    bool succeeded = shc_result_succeeded(result);
    // With this flag, images made from source are checked as files are.
    bool is_validated = request->flags && strcmp(request->flags[0], "-validate-ir") == 0;
    if (strstr(diagnostics, "]: internal error") ||
        (is_validated && strstr(diagnostics, "' is damaged")) ||
        (!succeeded && !strstr(diagnostics, "error"))) {
        fprintf(stderr, "FINDING: %s\n", diagnostics);
        abort();
    }
    shc_result_free(result);
    return succeeded;
}

uint64_t fuzz_pick(uint64_t *chance, uint64_t limit)
{
    *chance = hash_combine(*chance, limit);
    return (*chance >> 8) % limit;
}
