// Compiles a shader with libshc, and writes its SPIR-V to the standard output.
//
//     compile FILE [OPTION...]
#include <shc.h>

#include <stdio.h>

int main(int argument_count, char **arguments)
{
    ShcSession *session = argument_count > 1 ? shc_session_create(NULL) : NULL;
    if (!session)
        return 1;
    ShcLinkRequest request = {.file = arguments[1], .flags = (const char *const *)arguments + 2};
    ShcResult *result = shc_link(session, &request);
    size_t size;
    const void *code = shc_result_output(result, &size);
    bool succeeded = shc_result_succeeded(result) && fwrite(code, 1, size, stdout) == size;
    fputs(shc_result_diagnostics(result), stderr);
    shc_result_free(result);
    shc_session_free(session);
    return !succeeded;
}
