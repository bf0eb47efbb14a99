// Fuzzes the reading of a manifest, and the options that it gives. Nothing is built or written.
#include "driver/commands/manifest.h"
#include "harness.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static bool read_manifest(Run *run, void *context)
{
    Manifest manifest;
    if (!manifest_read(run, string_format(run->arena, "/proc/self/fd/%d", *(int *)context),
                       &manifest) ||
        !manifest.permutations.count)
        return false;
    Permutation last = VEC_LAST(&manifest.permutations);
    manifest_describe(run->arena, &manifest, last);
    manifest_add_json(&(Text){.arena = run->arena}, &manifest, last);
    manifest_apply(run, &(Command){0}, &manifest, last);
    options_settle(&run->options, run->diagnostics);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("manifest", 0);
    if (write(file, data, size) != (ssize_t)size)
        abort();
    Run run;
    driver_start(&run, shc_session_create(NULL));
    driver_perform(&run, read_manifest, &file);
    shc_session_free(run.session);
    arena_free(run.arena);
    close(file);
    return 0;
}
