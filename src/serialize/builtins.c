// The builtin library's image: a header, then the pool's words and tables as they are in memory.
// It is part of the compiler's build, so it needs no version and no checks.
#include "serialize/writer.h"

typedef struct BuiltinHeader {
    uint32_t word_count, symbol_count;
    uint32_t interned_capacity, index_capacity, keys_capacity;
    Known known;
} BuiltinHeader;

Bytes serialize_builtins(Keys *keys, Arena *arena)
{
    const Pool *pool = keys->pool;
    keys_assign(keys);
    BuiltinHeader header = {pool->word_count,     pool->decls.count,    pool->interned.capacity,
                            pool->index.capacity, keys->decls.capacity, *pool->known};
    Text image = {.arena = arena};
    text_append(&image, &header, sizeof header);
    text_append(&image, pool->words, pool->word_count * sizeof(uint32_t));
    text_append(&image, pool->interned.slots, pool->interned.capacity * sizeof(InternSlot));
    text_append(&image, pool->index.slots, pool->index.capacity * sizeof(MapSlot));
    text_append(&image, keys->decls.slots, keys->decls.capacity * sizeof(MapSlot));
    return text_bytes(&image);
}

Builtins serialize_open_builtins(const void *image)
{
    const BuiltinHeader *header = image;
    const uint32_t *words = (const uint32_t *)(header + 1);
    InternSlot *interned = (InternSlot *)(words + header->word_count);
    MapSlot *index = (MapSlot *)(interned + header->interned_capacity);
    return (Builtins){.words = words,
                      .word_count = header->word_count,
                      .symbol_count = header->symbol_count,
                      .interned = {.slots = interned, .capacity = header->interned_capacity},
                      .index = {.slots = index, .capacity = header->index_capacity},
                      .decls_by_key = {.slots = index + header->index_capacity,
                                       .capacity = header->keys_capacity},
                      .known = &header->known};
}
