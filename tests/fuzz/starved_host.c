// starved-host STRIDE ARGUMENTS...: runs a command of the library, then a link of main.slang in a
// session, while every STRIDEth request for memory fails in turn: alone, then with all after it.
// Each must give the right output or an error, leak nothing, and leave the session fit for use.
#include <shc.h>

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static atomic_long request_count;
static long first_failure = -1, last_failure = -1;

static bool must_fail(void)
{
    long number = request_count++;
    if (number < first_failure || number > last_failure)
        return false;
    errno = ENOMEM;
    return true;
}

// The linker's --wrap sends calls here.
#define WRAP(name, failure, parameters, arguments) \
    void *__real_##name parameters; \
    void *__wrap_##name parameters \
    { \
        return must_fail() ? failure : __real_##name arguments; \
    }
WRAP(malloc, NULL, (size_t size), (size))
WRAP(calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(realloc, NULL, (void *old, size_t size), (old, size))
WRAP(mmap64, MAP_FAILED, // NOLINT(performance-no-int-to-ptr)
     (void *at, size_t size, int protection, int flags, int file, off_t offset),
     (at, size, protection, flags, file, offset))

typedef struct Trial {
    int argument_count;
    const char *const *arguments;
    ShcResult *expected;
    long refusal_count;
} Trial;

static void judge(Trial *trial, ShcResult *result, bool may_fail)
{
    size_t size;
    size_t expected_size;
    const void *output = shc_result_output(result, &size);
    const void *expected = shc_result_output(trial->expected, &expected_size);
    const char *diagnostics = shc_result_diagnostics(result);
    bool succeeded = shc_result_succeeded(result);
    if (succeeded ? size != expected_size || (size && memcmp(output, expected, size) != 0)
                  : !may_fail || !strstr(diagnostics, "memory")) {
        fprintf(stderr, "with requests %ld to %ld failing, %s: %s\n", first_failure, last_failure,
                may_fail ? "at once" : "afterwards", succeeded ? "wrong output" : diagnostics);
        exit(1);
    }
    trial->refusal_count += !succeeded;
    shc_result_free(result);
}

static ShcResult *run_command(Trial *trial)
{
    return shc_run(trial->argument_count, trial->arguments, NULL);
}

static ShcResult *link_in_session(Trial *trial)
{
    ShcSession *session = shc_session_create(NULL);
    if (!session)
        return NULL;
    ShcLinkRequest request = {.file = "main.slang", .wants_reflection = true};
    ShcResult *result = shc_link(session, &request);
    if (trial->expected) {
        long count = request_count;
        request_count = last_failure + 1;
        judge(trial, shc_link(session, &request), false);
        request_count = count;
    }
    shc_session_free(session);
    return result;
}

static void starve(Trial trial, ShcResult *(*action)(Trial *trial), long stride)
{
    first_failure = last_failure = -1;
    trial.expected = action(&trial);
    if (!shc_result_succeeded(trial.expected)) {
        fputs(shc_result_diagnostics(trial.expected), stderr);
        exit(1);
    }
    for (long run_length = 0; run_length <= 1 << 30; run_length += 1 << 30) {
        first_failure = -stride;
        do {
            first_failure += stride;
            last_failure = first_failure + run_length;
            request_count = 0;
            judge(&trial, action(&trial), true);
        } while (request_count > first_failure);
    }
    printf("%ld refusals\n", trial.refusal_count);
    shc_result_free(trial.expected);
}

int main(int argument_count, char **arguments)
{
    long stride = argument_count > 2 ? strtol(arguments[1], NULL, 10) : 0;
    if (stride < 1)
        return 2;
    Trial trial = {argument_count - 2, (const char *const *)arguments + 2};
    starve(trial, run_command, stride);
    starve(trial, link_in_session, stride);
    return 0;
}
