// Packs a stream into chunks, and checks and inflates them on demand.
#include "serialize/image.h"

#include "base/map.h"

#include <string.h>
#include <zstd.h>

static const char magic[8] = "SHCMOD\r\n";
static const char damaged[] = "it is damaged; rebuild it from source";

// Much of a module is hashes, which the slower levels cannot shorten either.
enum { COMPRESSION_LEVEL = -1 };

// A chunk whose stored size is its full size is not compressed.
typedef struct ChunkEntry {
    uint32_t offset, stored_size;
    uint64_t checksum; // of the stored bytes
} ChunkEntry;

static size_t chunk_count(size_t stream_size)
{
    return (stream_size + IMAGE_CHUNK_SIZE - 1) / IMAGE_CHUNK_SIZE;
}

static size_t chunk_size(size_t stream_size, size_t chunk)
{
    size_t rest = stream_size - chunk * IMAGE_CHUNK_SIZE;
    return rest < IMAGE_CHUNK_SIZE ? rest : IMAGE_CHUNK_SIZE;
}

void image_put_number(Text *stream, uint64_t number)
{
    VEC_RESERVE(stream->arena, stream, IMAGE_LONGEST_NUMBER + 1);
    stream->count = (uint32_t)(image_encode(stream->items + stream->count, number) - stream->items);
}

uint64_t image_get_long_number(ImageCursor *cursor)
{
    uint64_t number = 0;
    for (unsigned shift = 0; cursor->at < cursor->end && shift < 64; shift += 7) {
        unsigned byte = *cursor->at++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    cursor->has_failed = true;
    return 0;
}

void image_put_bytes(Text *stream, Bytes bytes)
{
    image_put_number(stream, bytes.size);
    text_append(stream, bytes.data, bytes.size);
}

Bytes image_get_bytes(ImageCursor *cursor)
{
    uint64_t size = image_get_number(cursor);
    if (size > (size_t)(cursor->end - cursor->at)) {
        cursor->has_failed = true;
        return (Bytes){"", 0};
    }
    cursor->at += size;
    return (Bytes){(const char *)cursor->at - size, size};
}

void image_put_string(Text *stream, const char *string)
{
    image_put_bytes(stream, (Bytes){string, strlen(string) + 1});
}

const char *image_get_string(ImageCursor *cursor)
{
    Bytes bytes = image_get_bytes(cursor);
    cursor->has_failed |= !bytes.size || bytes.data[bytes.size - 1];
    return cursor->has_failed ? "" : bytes.data;
}

void image_put_hash(Text *stream, Hash128 hash)
{
    image_put_bytes(stream, (Bytes){(const char *)&hash, sizeof hash});
}

Hash128 image_get_hash(ImageCursor *cursor)
{
    Hash128 hash = {0};
    Bytes bytes = image_get_bytes(cursor);
    cursor->has_failed |= bytes.size != sizeof hash;
    if (!cursor->has_failed)
        memcpy(&hash, bytes.data, sizeof hash);
    return hash;
}

Bytes image_pack(Arena *arena, Bytes stream, ImageSections sections, bool compresses)
{
    size_t count = chunk_count(stream.size);
    size_t size = sizeof(ImageHeader) + count * sizeof(ChunkEntry);
    char *file = arena_take(arena, size + stream.size);
    ZSTD_CCtx *context = compresses ? ZSTD_createCCtx() : NULL;
    for (size_t chunk = 0; chunk < count; chunk++) {
        const char *plain = stream.data + chunk * IMAGE_CHUNK_SIZE;
        size_t full = chunk_size(stream.size, chunk);
        size_t stored = context ? ZSTD_compressCCtx(context, file + size, full - 1, plain, full,
                                                    COMPRESSION_LEVEL)
                                : full;
        if (stored >= full) { // errors, "it does not fit" among them, are large numbers
            stored = full;
            memcpy(file + size, plain, full);
        }
        ChunkEntry entry = {(uint32_t)size, (uint32_t)stored, hash_bytes(file + size, stored)};
        memcpy(file + sizeof(ImageHeader) + chunk * sizeof entry, &entry, sizeof entry);
        size += stored;
    }
    if (context) // the call alone would cost a page fault
        ZSTD_freeCCtx(context);
    Hash128 content = hash_bytes_128(stream.data, stream.size);
    sections.stream_size = (uint32_t)stream.size;
    ImageHeader header = {.version = IMAGE_FORMAT_VERSION,
                          .file_size = (uint32_t)size,
                          .sections = sections,
                          .content_hash = {content.low, content.high}};
    memcpy(header.magic, magic, sizeof magic);
    header.checksum = hash_bytes(&header, offsetof(ImageHeader, checksum));
    memcpy(file, &header, sizeof header);
    return (Bytes){file, size};
}

Bytes image_compress(Arena *arena, const Image *image, Bytes trailer, ImageInflater *inflater)
{
    ImageSections sections = image->header.sections;
    const char *stream = image_read(image, inflater, 0, sections.stream_size);
    if (!stream)
        return (Bytes){0};
    Text whole = {.arena = arena};
    text_append(&whole, stream, sections.stream_size - image->trailer.size);
    text_append(&whole, trailer.data, trailer.size);
    return image_pack(arena, text_bytes(&whole), sections, true);
}

void image_inflater_free(ImageInflater *inflater)
{
    if (inflater->context)
        ZSTD_freeDCtx(inflater->context);
    inflater->context = NULL;
}

static ChunkEntry chunk_entry(const Image *image, size_t chunk)
{
    ChunkEntry entry;
    memcpy(&entry, image->file.data + sizeof(ImageHeader) + chunk * sizeof entry, sizeof entry);
    return entry;
}

static bool inflate_chunk(const Image *image, ImageInflater *inflater, size_t chunk)
{
    ChunkEntry entry = chunk_entry(image, chunk);
    if ((size_t)entry.offset + entry.stored_size > image->file.size)
        return false;
    const char *stored = image->file.data + entry.offset;
    char *plain = image->stream + chunk * IMAGE_CHUNK_SIZE;
    size_t full = chunk_size(image->header.sections.stream_size, chunk);
    if (hash_bytes(stored, entry.stored_size) != entry.checksum)
        return false;
    if (image->is_in_place)
        return plain == stored && entry.stored_size == full;
    if (entry.stored_size == full) {
        memcpy(plain, stored, full);
        return true;
    }
    return ZSTD_decompressDCtx(inflater->context, plain, full, stored, entry.stored_size) == full;
}

// Comes before a chunk is claimed, so that a want of memory is not remembered as damage.
static bool prepare_inflater(const Image *image, ImageInflater *inflater, size_t chunk)
{
    ChunkEntry entry = chunk_entry(image, chunk);
    if (inflater->context ||
        entry.stored_size == chunk_size(image->header.sections.stream_size, chunk))
        return true;
    inflater->context = ZSTD_createDCtx();
    if (!inflater->context && inflater->arena)
        longjmp(inflater->arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    return inflater->context;
}

static bool ensure_chunk(const Image *image, ImageInflater *inflater, size_t chunk)
{
    atomic_uchar *state = &image->chunk_states[chunk];
    unsigned char seen = atomic_load_explicit(state, memory_order_acquire);
    if (seen == CHUNK_UNREAD && prepare_inflater(image, inflater, chunk) &&
        atomic_compare_exchange_strong(state, &seen, CHUNK_BUSY)) {
        seen = inflate_chunk(image, inflater, chunk) ? CHUNK_READY : CHUNK_DAMAGED;
        atomic_store_explicit(state, seen, memory_order_release);
    }
    while (seen == CHUNK_BUSY) // another thread needs microseconds to finish
        seen = atomic_load_explicit(state, memory_order_acquire);
    return seen == CHUNK_READY;
}

const char *image_read_chunks(const Image *image, ImageInflater *inflater, uint32_t offset,
                              size_t size)
{
    uint32_t stream_size = image->header.sections.stream_size;
    if (offset > stream_size || size > stream_size - offset)
        return NULL;
    for (size_t chunk = offset / IMAGE_CHUNK_SIZE; chunk < chunk_count(offset + size); chunk++) {
        if (!ensure_chunk(image, inflater, chunk))
            return NULL;
    }
    return image->stream + offset;
}

ImageCursor image_long_record_at(const Image *image, ImageInflater *inflater, uint32_t offset)
{
    enum { LONGEST_LENGTH = 5 }; // tables follow the records, so these bytes exist
    const char *start = image_read(image, inflater, offset, LONGEST_LENGTH);
    if (!start)
        return (ImageCursor){.has_failed = true};
    ImageCursor cursor = image_cursor((Bytes){start, LONGEST_LENGTH});
    uint64_t size = image_get_number(&cursor);
    start = image_read(image, inflater, offset + (uint32_t)((const char *)cursor.at - start), size);
    return start && !cursor.has_failed ? image_cursor((Bytes){start, size})
                                       : (ImageCursor){.has_failed = true};
}

bool image_find(const Image *image, ImageInflater *inflater, uint64_t key, uint32_t *value)
{
    const ImageSections *sections = &image->header.sections;
    uint32_t at = map_home(key, sections->table_capacity);
    *value = 0;
    for (uint32_t tries = 0; tries < sections->table_capacity; tries++) {
        MapSlot slot;
        const char *bytes = image_read(image, inflater,
                                       (uint32_t)(sections->table + at * sizeof slot), sizeof slot);
        if (!bytes)
            return false;
        memcpy(&slot, bytes, sizeof slot);
        if (map_slot_key(&slot) == key || !map_slot_key(&slot)) {
            *value = slot.value;
            break;
        }
        at = (at + 1) & (sections->table_capacity - 1);
    }
    return true;
}

static bool read_summary(Image *image, Arena *arena, ImageInflater *inflater)
{
    ImageSections sections = image->header.sections;
    size_t size = sections.stream_size - sections.summary;
    const unsigned char *start = (const void *)image_read(image, inflater, sections.summary, size);
    if (!start)
        return false;
    ImageCursor cursor = {start, start + size, false};
    image->name = image_get_string(&cursor);
    for (uint64_t count = image_get_number(&cursor); count && !cursor.has_failed; count--) {
        ImageImport import = {.name = image_get_string(&cursor)};
        import.importer = (uint32_t)image_get_number(&cursor);
        import.is_exported = image_get_number(&cursor);
        cursor.has_failed |= import.importer > image->imports.count;
        VEC_PUSH(arena, &image->imports, import);
    }
    image->trailer = (Bytes){(const char *)cursor.at, (size_t)(cursor.end - cursor.at)};
    return !cursor.has_failed;
}

const char *image_open(Image *image, Arena *arena, Bytes file, ImageInflater *inflater)
{
    *image = (Image){.file = file};
    ImageHeader *header = &image->header;
    if (file.size >= 4 && memcmp(file.data, "RIFF", 4) == 0)
        return "it was written by slangc, whose modules shc cannot read; rebuild it from source";
    if (file.size < sizeof magic || memcmp(file.data, magic, sizeof magic) != 0)
        return "it is not a module written by shc";
    if (file.size < sizeof *header)
        return damaged;
    memcpy(header, file.data, sizeof *header);
    if (header->version > IMAGE_FORMAT_VERSION) // its header may be longer
        return "it was written by a newer version of shc, or is damaged";
    if (!header->version || header->checksum != hash_bytes(header, offsetof(ImageHeader, checksum)))
        return damaged;
    ImageSections sections = header->sections;
    size_t count = chunk_count(sections.stream_size);
    size_t table_end = sizeof *header + count * sizeof(ChunkEntry);
    if (header->file_size != file.size || sections.record_count > sections.stream_size / 4 ||
        table_end > file.size || !sections.table_capacity ||
        sections.table_capacity & (sections.table_capacity - 1))
        return damaged;
    image->is_in_place = file.size - table_end == sections.stream_size;
    image->stream = image->is_in_place ? (char *)file.data + table_end
                                       : arena_take(arena, sections.stream_size);
    image->chunk_states = ARENA_ARRAY(arena, atomic_uchar, count);
    image->sound_bodies = ARENA_ARRAY(arena, atomic_uchar, sections.record_count / 8 + 1);
    return read_summary(image, arena, inflater) ? NULL : damaged;
}
