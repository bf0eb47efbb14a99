// The `shc` command.
#include "base/blocks.h"
#include "base/os.h"

#include <shc.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char erase_line[] = "\r\033[K";

static void report(void *context, const char *text)
{
    bool *shows_progress = context;
    fprintf(stderr, "%s%s", *shows_progress ? erase_line : "", text);
    *shows_progress = false;
}

static void show_progress(void *context, size_t done, size_t total)
{
    bool *shows_progress = context;
    if (!isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "%s[%zu/%zu]", erase_line, done, total);
    *shows_progress = true;
}

static void show_summary(void *context, const char *line)
{
    if (isatty(STDERR_FILENO))
        report(context, line);
}

int main(int argument_count, char **arguments)
{
    os_guard_outputs();
    blocks_use_large_pages();
    bool shows_progress = false;
    ShcObserver observer = {&shows_progress, report, show_progress,
                            show_summary,    NULL,   isatty(STDERR_FILENO) && !getenv("NO_COLOR")};
    ShcResult *result = shc_run(argument_count - 1, (const char *const *)arguments + 1, &observer);
    size_t size;
    const void *output = shc_result_output(result, &size);
    if (shc_result_diagnostics(result)[0])
        report(&shows_progress, shc_result_diagnostics(result));
    bool is_written = !size || (fwrite(output, 1, size, stdout) == size && fflush(stdout) == 0);
    if (!is_written)
        perror("error[E00004]: cannot write the output");
    bool succeeded = shc_result_succeeded(result) && is_written;
    shc_result_free(result);
    return !succeeded;
}
