// shc, a compiler for the Slang shading language.
//
// The library never exits, aborts or prints. Calls that share no result may run on different
// threads at once. A call needs 8 MiB of stack at most.
#ifndef SHC_H
#define SHC_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ShcResult ShcResult;

// Does what the `shc` command does with these arguments, which exclude the program's name, and
// writes the files that they ask for. Returns null only if there is no memory for a result.
ShcResult *shc_run(int argument_count, const char *const *arguments);

bool shc_result_succeeded(const ShcResult *result);
// Errors, warnings and reports, as lines of text. Never null.
const char *shc_result_diagnostics(const ShcResult *result);
// What was asked for but has no file to go to: help, or code without `-o`.
const void *shc_result_output(const ShcResult *result, size_t *size);
void shc_result_free(ShcResult *result);

#ifdef __cplusplus
}
#endif

#endif
