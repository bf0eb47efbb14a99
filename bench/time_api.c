// Times one link through libshc in a new session: with an empty store, then with what that left.
//
//     time-api STORE FILE FLAG...
#include <shc.h>

#include <stdio.h>
#include <string.h>
#include <time.h>

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool time_link(const char *timer, const char *store, const ShcLinkRequest *request)
{
    double start = milliseconds();
    ShcSession *session =
        shc_session_create(&(ShcSessionOptions){.uses_store = true, .store_directory = store});
    ShcResult *result = session ? shc_link(session, request) : NULL;
    shc_session_free(session);
    printf("[*] %s 1 %.3fms\n", timer, milliseconds() - start);
    bool succeeded = shc_result_succeeded(result);
    if (!succeeded)
        fputs(shc_result_diagnostics(result), stderr);
    shc_result_free(result);
    return succeeded;
}

int main(int count, char **arguments)
{
    if (count < 3)
        return 1;
    // A link gives its results back, so the flags that name files are left out.
    ShcLinkRequest request = {.file = arguments[2], .flags = (const char *const *)arguments + 3};
    int kept = 3;
    for (int i = 3; i < count; i++) {
        bool is_reflection = strcmp(arguments[i], "-reflection-json") == 0;
        request.wants_reflection |= is_reflection;
        if (is_reflection || strcmp(arguments[i], "-o") == 0)
            i++;
        else
            arguments[kept++] = arguments[i];
    }
    arguments[kept] = NULL;
    return !time_link("empty", arguments[1], &request) ||
           !time_link("warm", arguments[1], &request);
}
