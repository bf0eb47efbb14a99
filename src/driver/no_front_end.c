// Stands in for the front end in the library that only links.
#include "driver/driver.h"
#include "driver/options/table.h"

const Option language_options[] = {{0}};

bool driver_compile(Run *run, const char *name, Compiled *compiled)
{
    (void)name;
    diagnostics_error(run->diagnostics, E_BAD_OPTION,
                      "libshc-link cannot compile '%s'; precompile it, or use libshc",
                      compiled->queries.items[0].file->path);
    return false;
}

bool driver_preprocess(Run *run, Compiled *compiled, Text *output)
{
    (void)output;
    return driver_compile(run, NULL, compiled);
}
