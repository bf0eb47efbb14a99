// The container of a module: a header, then one byte stream cut into checksummed chunks, each
// compressed or not. The stream holds records, their directory, a hash table and a summary.
//
// An open image is immutable and may be read from many threads.
#pragma once

#include "base/hash.h"
#include "base/text.h"

#include <stdatomic.h>

enum { IMAGE_FORMAT_VERSION = 0, IMAGE_CHUNK_SIZE = 16 << 10 };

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
    atomic_uchar *chunk_states; // all zeros at first
    const char *name;
    VEC(ImageImport) imports; // the direct ones come first
    Bytes trailer;            // what follows the summary: a module file's sources, a pack's modules
} Image;

// A decompression context, made on first use. Each thread needs its own.
typedef struct ImageInflater {
    void *context;
} ImageInflater;

void image_inflater_free(ImageInflater *inflater);

// Returns null, or why these bytes are not a usable module. The bytes must outlive the image.
const char *image_open(Image *image, Arena *arena, Bytes file, ImageInflater *inflater);
// Part of the stream; null if it is out of range or damaged.
const char *image_read(const Image *image, ImageInflater *inflater, uint32_t offset, size_t size);
Bytes image_pack(Arena *arena, Bytes stream, ImageSections sections, bool compresses);
// The same module with its chunks compressed and another trailer. Empty if it is damaged.
Bytes image_compress(Arena *arena, const Image *image, Bytes trailer, ImageInflater *inflater);
// The value in the hash table, or 0. False if the table is damaged.
bool image_find(const Image *image, ImageInflater *inflater, uint64_t key, uint32_t *value);

// Numbers in the stream are LEB128.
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

static inline uint64_t image_get_number(ImageCursor *cursor)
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

Bytes image_get_bytes(ImageCursor *cursor);
// Points into the stream.
const char *image_get_string(ImageCursor *cursor);
Hash128 image_get_hash(ImageCursor *cursor);
// The bytes that image_put_bytes wrote at that offset. Has failed if they are damaged.
ImageCursor image_record_at(const Image *image, ImageInflater *inflater, uint32_t offset);
