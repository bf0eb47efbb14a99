// Times libshc-link on a pack of the renderer that tools/make_renderer.py writes.
//
//     example-time-links PACK COUNT
#include <shc.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// getrusage would count the memory of the process that started this one.
static long peak_kilobytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    long peak = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);) {
        if (strncmp(line, "VmHWM:", 6) == 0)
            peak = strtol(line + 6, NULL, 10);
    }
    if (status)
        fclose(status);
    return peak;
}

static void finish(ShcResult *result)
{
    if (!shc_result_succeeded(result)) {
        fputs(shc_result_diagnostics(result), stderr);
        exit(1);
    }
    shc_result_free(result);
}

static void link_permutation(ShcSession *session, long number)
{
    char type[64];
    snprintf(type, sizeof type, "Layered<Material%ld,Material%ld>", number % 64, (number + 1) % 64);
    ShcSetting constants[] = {{"kLights", "4"}, {"kShadows", "true"}, {"kFog", "true"}, {0}};
    finish(shc_link(session, &(ShcLinkRequest){.entry = "shade",
                                               .constants = constants,
                                               .types = (ShcSetting[]){{"Material", type}, {0}}}));
}

int main(int argument_count, char **arguments)
{
    long count = argument_count == 3 ? strtol(arguments[2], NULL, 10) : 0;
    double start = milliseconds();
    ShcSession *session = count > 0 ? shc_session_create(NULL) : NULL;
    if (!session)
        return 1;
    finish(shc_session_add_pack_file(session, arguments[1]));
    link_permutation(session, 0);
    printf("open and first link: %.3f ms\n", milliseconds() - start);
    for (long number = 1; number < 64; number++)
        link_permutation(session, number);
    long warm = peak_kilobytes();
    start = milliseconds();
    for (long number = 0; number < count; number++)
        link_permutation(session, number);
    printf("each later link: %.3f ms\n", (milliseconds() - start) / (double)count);
    printf("peak memory: %ld KB, then %ld KB\n", warm, peak_kilobytes());
    shc_session_free(session);
    return 0;
}
