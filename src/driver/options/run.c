// The options that change no code: reports, the cache and threads.
#include "driver/options/table.h"

#include <stdlib.h>
#include <string.h>

static bool set_thread_count(OptionParser *parser)
{
    char *end;
    unsigned long count = strtoul(parser->value, &end, 10);
    parser->options->thread_count = (uint32_t)count;
    return !*end && count && count <= UINT16_MAX;
}

bool options_parse_size(const char *text, uint64_t *size)
{
    static const char units[] = "KMGT";
    char *end;
    *size = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    bool is_valid = !end[unit != NULL] && *size && *size <= 1ull << (44 - shift);
    *size <<= shift;
    return is_valid;
}

static bool set_cache_capacity(OptionParser *parser)
{
    return options_parse_size(parser->value, &parser->options->cache_capacity);
}

static bool set_color(OptionParser *parser)
{
    static const char *const names[] = {
        [COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never"};
    for (unsigned color = 0; color < COUNT_OF(names); color++) {
        if (strcmp(parser->value, names[color]) == 0) {
            parser->options->color = color;
            return true;
        }
    }
    return false;
}

const Option run_options[] = {
    {"-depfile", "FILE", SETS(depfile_path), "Write the files that were read, as a rule for make."},
    {"-stats-json", "FILE", SETS(stats_path), "Write counts of the work done."},
    {"-report-perf-benchmark", NULL, SETS(reports_times), "Report the time of each step."},
    {"-report-detailed-perf-benchmark", NULL, SETS(reports_times), "The same."},
    {"-diagnostics-json", NULL, SETS(has_json_diagnostics),
     "Print each diagnostic as a line of JSON."},
    {"-diagnostic-color", "WHEN", set_color, 0,
     "always, never, or auto: on a terminal, unless $NO_COLOR is set."},
    {"-explain", NULL, SETS(explains), "Say why each module is compiled and each link is made."},
    {"-cache-dir", "FOLDER", SETS(cache_directory),
     "Keep the store there. The default is $SHC_CACHE_DIR, else shc in the user's cache folder."},
    {"-cache-size", "SIZE", set_cache_capacity, 0,
     "Cap the store, as in 500M or 8G. The default is $SHC_CACHE_SIZE, else 2G."},
    {"-no-cache", NULL, SETS(has_no_cache), "Neither read nor write the store."},
    {"-j", "COUNT", set_thread_count, 0, "Build or precompile on this many threads."},
    {"--shard", "I/N", SETS(shard), "Build only part I, from 0, of N parts of the permutations."},
    {"--watch", NULL, SETS(watches), "Build again whenever a file is saved."},
    {"-version", NULL, SETS(shows_version), "Print the version."},
    {"-v", NULL, SETS(shows_version), "The same."},
    {"--version", NULL, SETS(shows_version), "The same."},
    {"-help", NULL, SETS(shows_help), "Print this list."},
    {"-h", NULL, SETS(shows_help), "The same."},
    {"--help", NULL, SETS(shows_help), "The same."},
    {0},
};
