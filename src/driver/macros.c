// Sets of macro names, and what the -D options say about them.
#include "driver/driver.h"

#include <string.h>

uint32_t driver_macro_hash(const char *name)
{
    return (uint32_t)hash_bytes(name, strcspn(name, "( \t")) | 1;
}

static uint32_t home_of(uint32_t hash, size_t capacity)
{
    return (uint32_t)((uint64_t)(hash | 1) * capacity >> 32);
}

Bytes driver_name_set(Arena *arena, WordVec hashes)
{
    uint32_t capacity = hashes.count + hashes.count / 3 + 1;
    uint32_t *slots = ARENA_ARRAY(arena, uint32_t, capacity);
    VEC_FOR_EACH (hash, &hashes) {
        uint32_t at = home_of(*hash, capacity);
        while (slots[at] && slots[at] != (*hash | 1))
            at = at + 1 < capacity ? at + 1 : 0;
        slots[at] = *hash | 1;
    }
    return (Bytes){(const char *)slots, capacity * sizeof *slots};
}

static uint32_t word_at(Bytes words, size_t index)
{
    uint32_t word;
    memcpy(&word, words.data + index * sizeof word, sizeof word);
    return word;
}

bool driver_has_name(Bytes set, uint32_t hash)
{
    size_t capacity = set.size / sizeof hash;
    size_t at = home_of(hash, capacity);
    for (size_t tries = 0; tries < capacity; tries++, at = at + 1 < capacity ? at + 1 : 0) {
        uint32_t found = word_at(set, at);
        if (!found || found == hash)
            return found;
    }
    return false;
}

Hash128 driver_hash_macros(const Run *run, Bytes names)
{
    Hash128 hash = {0};
    for (uint32_t i = 0; i < run->options.frontend.macros.count; i++) {
        const MacroHash *macro = &run->workspace->macros[i];
        if (driver_has_name(names, macro->name))
            hash_add_hash(&hash, macro->definition);
    }
    return hash;
}

const char *driver_macro_value(const Run *run, const char *name)
{
    const char *value = NULL;
    VEC_FOR_EACH (macro, &run->options.frontend.macros)
        value = strcmp(macro->name, name) ? value : macro->value;
    return value;
}
