// The container of a module: a header, then one byte stream cut into checksummed chunks, each
// compressed or not. The stream holds records, their directory, a hash table and a summary.
//
// An open image is immutable and may be read from many threads.
#pragma once

#include "base/hash.h"
#include "base/text.h"

#include <stdatomic.h>

enum { IMAGE_FORMAT_VERSION = 1, IMAGE_CHUNK_SIZE = 16 << 10 };

// Offsets are into the stream.
typedef struct ImageSections {
    uint32_t stream_size;
    uint32_t directory, record_count; // a 32-bit offset for each record; record 0 is no node
    uint32_t table, table_capacity;   // MapSlots from stable keys to records
    uint32_t summary;                 // to the end of the stream
    uint32_t symbol_count;
    uint32_t uses; // what it was compiled against, up to the summary: see trace.h
} ImageSections;

typedef struct ImageHeader {
    char magic[8];
    uint32_t version, file_size;
    ImageSections sections;
    uint64_t content_hash[2]; // of the stream, so it does not depend on compression
    uint64_t checksum;        // of the fields above
} ImageHeader;

// A module that this one imports, or whose symbols it names.
typedef struct ImageImport {
    const char *name;  // as written in the `import`
    uint32_t importer; // 0 for a direct import; else 1 + the earlier entry that imports it
    bool is_exported;
} ImageImport;

typedef struct Image {
    ImageHeader header;
    Bytes file;
    char *stream;               // chunks appear here as they are first read
    bool is_in_place;           // the stream is part of the file, which is never written
    atomic_uchar *sound_bodies; // a bit for each record: see checks_body
    atomic_uchar *chunk_states; // all zeros at first
    const char *name;
    VEC(ImageImport) imports; // the direct ones come first
    Bytes trailer;            // what follows the summary: a module file's sources, a pack's modules
} Image;

enum { CHUNK_UNREAD, CHUNK_BUSY, CHUNK_READY, CHUNK_DAMAGED };

// A decompression context, made on first use. Each thread needs its own.
typedef struct ImageInflater {
    void *context;
    const Arena *arena; // if set, a want of memory jumps to its escape
} ImageInflater;

void image_inflater_free(ImageInflater *inflater);

// Returns null, or why these bytes are not a usable module. The bytes must outlive the image.
const char *image_open(Image *image, Arena *arena, Bytes file, ImageInflater *inflater);
const char *image_read_chunks(const Image *image, ImageInflater *inflater, uint32_t offset,
                              size_t size);

static inline bool image_is_at_hand(const Image *image, uint32_t offset, size_t size)
{
    return size <= IMAGE_CHUNK_SIZE - offset % IMAGE_CHUNK_SIZE &&
           offset + size < image->header.sections.stream_size &&
           atomic_load_explicit(&image->chunk_states[offset / IMAGE_CHUNK_SIZE],
                                memory_order_acquire) == CHUNK_READY;
}

// Part of the stream; null if it is out of range or damaged.
static inline const char *image_read(const Image *image, ImageInflater *inflater, uint32_t offset,
                                     size_t size)
{
    return image_is_at_hand(image, offset, size) ? image->stream + offset
                                                 : image_read_chunks(image, inflater, offset, size);
}

Bytes image_pack(Arena *arena, Bytes stream, ImageSections sections, bool compresses);
// The same module with its chunks compressed and another trailer. Empty if it is damaged.
Bytes image_compress(Arena *arena, const Image *image, Bytes trailer, ImageInflater *inflater);
// The value in the hash table, or 0. False if the table is damaged.
bool image_find(const Image *image, ImageInflater *inflater, uint64_t key, uint32_t *value);

enum { IMAGE_LONGEST_NUMBER = 10 };

// Numbers in the stream are LEB128. Returns the end of this one.
static inline char *image_encode(char *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (char)(number | 0x80);
    *at = (char)number;
    return at + 1;
}

void image_put_number(Text *stream, uint64_t number);

void image_put_bytes(Text *stream, Bytes bytes);
void image_put_string(Text *stream, const char *string);
void image_put_hash(Text *stream, Hash128 hash);

// Reading past the end gives zeros and sets `has_failed`.
typedef struct ImageCursor {
    const unsigned char *at, *end;
    bool has_failed;
} ImageCursor;

static inline ImageCursor image_cursor(Bytes bytes)
{
    const unsigned char *start = (const unsigned char *)bytes.data;
    return (ImageCursor){start, start + bytes.size, false};
}

uint64_t image_get_long_number(ImageCursor *cursor);

static inline uint64_t image_get_number(ImageCursor *cursor)
{
    const unsigned char *at = cursor->at;
    if (at < cursor->end && at[0] < 0x80)
        return *cursor->at++;
    if (cursor->end - at < 2 || at[1] >= 0x80)
        return image_get_long_number(cursor);
    cursor->at += 2;
    return (at[0] & 0x7Fu) | (unsigned)at[1] << 7;
}

// Keys and other hashes are eight plain bytes.
static inline uint64_t image_get_key(ImageCursor *cursor)
{
    uint64_t key = 0;
    if (cursor->end - cursor->at < (ptrdiff_t)sizeof key) {
        cursor->has_failed = true;
        return 0;
    }
    __builtin_memcpy(&key, cursor->at, sizeof key);
    cursor->at += sizeof key;
    return key;
}

Bytes image_get_bytes(ImageCursor *cursor);
// Points into the stream.
const char *image_get_string(ImageCursor *cursor);
Hash128 image_get_hash(ImageCursor *cursor);
ImageCursor image_long_record_at(const Image *image, ImageInflater *inflater, uint32_t offset);

// The bytes that image_put_bytes wrote at that offset. Has failed if they are damaged.
static inline ImageCursor image_record_at(const Image *image, ImageInflater *inflater,
                                          uint32_t offset)
{
    const unsigned char *start = (const unsigned char *)image->stream + offset;
    return image_is_at_hand(image, offset, 0x80) && *start < 0x80
               ? (ImageCursor){start + 1, start + 1 + *start, false}
               : image_long_record_at(image, inflater, offset);
}
