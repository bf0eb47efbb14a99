// Makes and verifies the entries of the shared cache.
#include "driver/remote/entries.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 3 };

// One zstd frame follows.
typedef struct EntryHeader {
    Hash128 key, checksum; // of the frame
} EntryHeader;

char *remote_entry_make(Hash128 key, Bytes value, size_t *size)
{
    size_t bound = ZSTD_compressBound(value.size);
    char *entry = value.size <= REMOTE_MAX_VALUE_SIZE ? malloc(sizeof(EntryHeader) + bound) : NULL;
    if (!entry)
        return NULL;
    char *frame = entry + sizeof(EntryHeader);
    size_t frame_size = ZSTD_compress(frame, bound, value.data, value.size, COMPRESSION_LEVEL);
    if (frame_size > REMOTE_MAX_ENTRY_SIZE - sizeof(EntryHeader)) { // errors are large numbers
        free(entry);
        return NULL;
    }
    EntryHeader header = {key, hash_bytes_128(frame, frame_size)};
    memcpy(entry, &header, sizeof header);
    *size = sizeof header + frame_size;
    return entry;
}

bool remote_entry_open(Bytes entry, Hash128 key, Arena *arena, Bytes *value)
{
    EntryHeader header;
    if (entry.size < sizeof header)
        return false;
    memcpy(&header, entry.data, sizeof header);
    Bytes frame = {entry.data + sizeof header, entry.size - sizeof header};
    if (!hash_equals(header.key, key) ||
        !hash_equals(header.checksum, hash_bytes_128(frame.data, frame.size)))
        return false;
    unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.size);
    char *plain = size <= REMOTE_MAX_VALUE_SIZE ? arena_try_take(arena, size + 1) : NULL;
    if (!plain || ZSTD_decompress(plain, size, frame.data, frame.size) != size)
        return false;
    plain[size] = 0;
    *value = (Bytes){plain, size};
    return true;
}
