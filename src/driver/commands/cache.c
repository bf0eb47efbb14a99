// `shc cache`: looks after the store.
#include "driver/commands/commands.h"

#include <string.h>

bool command_cache(Run *run, Command *command)
{
    static const char *const names[] = {[STORE_COUNT] = "stats",
                                        [STORE_VERIFY] = "verify",
                                        [STORE_TRIM] = "trim",
                                        [STORE_CLEAR] = "clear"};
    const Strings *words = &run->options.inputs;
    StoreTask task = 0;
    while (task < COUNT_OF(names) &&
           (words->count != 1 || strcmp(words->items[0], names[task]) != 0))
        task++;
    if (task == COUNT_OF(names)) {
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "`shc cache` takes one of stats, verify, trim and clear");
        return false;
    }
    StoreReport report;
    StoreOptions options = store_options(run->session->store);
    if (!store_maintain(run->session->store, task, &report)) {
        diagnostics_error(
            run->diagnostics, E_CANNOT_OPEN_FILE,
            "cannot use the store in '%s': it must be a local folder that can be written",
            options.directory ? options.directory : "");
        return false;
    }
    text_format(&command->output, "folder: %s\nentries: %llu\nbytes: %llu\ncapacity: %llu\n",
                options.directory, (long long)report.entry_count, (long long)report.file_size,
                (long long)options.capacity);
    if (report.was_unreadable)
        text_add(&command->output, "damaged: the whole file, which was removed\n");
    else if (task == STORE_VERIFY || report.damaged_count)
        text_format(&command->output, "damaged: %llu%s\n", (long long)report.damaged_count,
                    report.damaged_count ? ", which were removed" : "");
    return true;
}
