// The `shc` command.
#include <shc.h>

#include <stdio.h>

int main(int argument_count, char **arguments)
{
    ShcResult *result = shc_run(argument_count - 1, (const char *const *)arguments + 1);
    if (!result) {
        fputs("error[E00099]: out of memory\n", stderr);
        return 1;
    }
    size_t size;
    const void *output = shc_result_output(result, &size);
    fputs(shc_result_diagnostics(result), stderr);
    bool is_written = !size || (fwrite(output, 1, size, stdout) == size && fflush(stdout) == 0);
    if (!is_written)
        perror("error[E00004]: cannot write the output");
    bool succeeded = shc_result_succeeded(result) && is_written;
    shc_result_free(result);
    return !succeeded;
}
