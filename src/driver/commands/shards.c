// Cuts a build into shards.
//
// Each shard gets a share of every shader, since shaders differ in cost, and each share is a run of
// neighbours, since those have modules in common. Shards differ in size by one permutation at most.
#include "driver/commands/build.h"

#include <stdlib.h>
#include <string.h>

static bool parse_shard(const char *text, Shard *shard)
{
    static const char digits[] = "0123456789";
    size_t length = strspn(text, digits);
    if (!length || text[length] != '/' || text[length + 1 + strspn(text + length + 1, digits)])
        return false;
    unsigned long long index = strtoull(text, NULL, 10);
    unsigned long long count = strtoull(text + length + 1, NULL, 10);
    *shard = (Shard){(uint32_t)index, (uint32_t)count};
    return index < count && count <= UINT32_MAX;
}

bool shard_select(Run *run, Build *build)
{
    Shard *shard = &build->shard;
    if (!run->options.shard)
        return true;
    if (!parse_shard(run->options.shard, shard)) {
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "--shard takes I/N, with I from 0 to N - 1, not '%s'",
                          run->options.shard);
        return false;
    }
    Permutation *all = build->manifest.permutations.items;
    shard->total = build->manifest.permutations.count;
    uint32_t kept = 0;
    for (uint32_t first = 0, end = 0; first < shard->total; first = end) {
        while (end < shard->total && all[end].shader == all[first].shader)
            end++;
        // What does not divide evenly goes to the shards in turn, from where the last shader
        // stopped.
        uint32_t turn = (uint32_t)(((uint64_t)shard->index + shard->count - first % shard->count) %
                                   shard->count);
        uint32_t share = (end - first) / shard->count;
        uint32_t left_over = (end - first) % shard->count;
        uint32_t start = first + turn * share + (turn < left_over ? turn : left_over);
        uint32_t count = share + (turn < left_over);
        if (!count)
            continue;
        VEC_PUSH(run->arena, &shard->ranges, start);
        VEC_PUSH(run->arena, &shard->ranges, count);
        // This overwrites only what has been passed.
        memmove(all + kept, all + start, count * sizeof *all);
        kept += count;
    }
    build->manifest.permutations.count = kept;
    return true;
}

// Machines may keep what is outside the manifest's folder in different places.
static uint64_t identify_with_paths(Run *run, const Build *build)
{
    Hash128 hash = build->identity;
    const Strings lists[] = {run->options.inputs, run->options.search_paths};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VEC_FOR_EACH (path, &lists[i]) {
            const char *way = path_relative(run->arena, build->manifest.directory, *path);
            hash_add_string(&hash, way && !string_starts_with(way, "../") ? way : "/");
        }
    }
    return hash.low;
}

const char *shard_describe(Run *run, const Build *build)
{
    const Shard *shard = &build->shard;
    if (!shard->count)
        return NULL;
    Text json = {.arena = run->arena};
    text_format(
        &json,
        "{\"index\": %u, \"count\": %u, \"total\": %u, \"build\": \"%016llx\", \"ranges\": [",
        shard->index, shard->count, shard->total, (long long)identify_with_paths(run, build));
    VEC_FOR_EACH (number, &shard->ranges)
        text_format(&json, "%s%u", number > shard->ranges.items ? ", " : "", *number);
    text_add(&json, "], \"sources\": {");
    const char *separator = "";
    Files files = driver_used_files(run, FILE_PROBED);
    VEC_FOR_EACH (file, &files) {
        // A file that is absent here may hide another for some other shard.
        if ((*file)->use != FILE_READ && (*file)->status.kind)
            continue;
        const char *path = path_relative(run->arena, build->manifest.directory, (*file)->path);
        text_add(&json, separator);
        text_add_json(&json, path ? path : (*file)->path);
        text_format(&json, ": \"%016llx\"",
                    (*file)->status.kind ? (long long)driver_hash_file(run, *file).low : 0);
        separator = ", ";
    }
    text_add(&json, "}}");
    return json.items;
}
