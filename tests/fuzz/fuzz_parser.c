// Fuzzes the parser with changed bytes, most of which break the syntax. A body is parsed only as it
// is checked, so this runs the whole front end.
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FuzzFiles files = fuzz_split(data, size);
    ShcSession *session = fuzz_session(&files);
    const char *flags[] = {"-validate-ir", "-no-codegen", NULL};
    fuzz_link(session, &(ShcLinkRequest){.file = "main.slang", .flags = flags});
    shc_session_free(session);
    return 0;
}
