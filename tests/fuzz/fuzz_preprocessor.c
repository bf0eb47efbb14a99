// Fuzzes the decoding of text, the lexer and the preprocessor, as `shc -E` runs them.
#include "driver/commands/commands.h"
#include "harness.h"

static bool preprocess(Run *run, void *context)
{
    (void)context;
    DRIVER_ADD_ARGUMENTS(run, "main.slang", "-E", "-DGIVEN=1", "-I", ".");
    return command_compile(run, &(Command){.output.arena = run->arena});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FuzzFiles files = fuzz_split(data, size);
    Run run;
    driver_start(&run, fuzz_session(&files));
    driver_perform(&run, preprocess, NULL);
    shc_session_free(run.session);
    arena_free(run.arena);
    return 0;
}
