// Reads the numbers of one record, and checks the range of each. For this folder only.
#pragma once

#include "ir/opcodes.h"
#include "serialize/loader.h"
#include "serialize/records.h"

#include <string.h>

typedef struct Reader {
    Loader *loader;
    Pool *pool;
    uint32_t number;
    const Module *module;
    ImageCursor cursor;
    Id **pages;          // null until something is decoded
    bool is_inside_decl; // which is not yet fit to be named by a type or a reference
} Reader;

enum { PAGE_RECORDS = 64 };

static inline Reader reader_of(Loader *loader, uint32_t number)
{
    return (Reader){loader, loader->keys.pool, number, loader_module(loader, number)};
}

static inline void require(const Reader *reader, bool holds)
{
    if (!holds)
        ir_report_damage(reader->pool, reader->module->file_name ? reader->module->file_name
                                                                 : reader->module->path);
}

// The compiler's own images are sound.
#define REQUIRE_OF_FILE(reader, holds) require(reader, !(reader)->module->file_name || (holds))

static inline Reader decoder_of(Loader *loader, uint32_t number)
{
    Reader reader = reader_of(loader, number);
    const ImageSections *sections = &reader.module->image.header.sections;
    Id ***pages = &loader->decoded.items[number - FIRST_LOADED_MODULE];
    if (!*pages)
        *pages = ARENA_ARRAY(&reader.pool->arena, Id *, sections->record_count / PAGE_RECORDS + 1);
    reader.pages = *pages;
    if (reader.module->file_name)
        reader.pool->suspect = reader.module->file_name;
    return reader;
}

static inline const void *read_stream(const Reader *reader, uint64_t offset, size_t size)
{
    require(reader, offset <= UINT32_MAX);
    const char *bytes =
        image_read(&reader->module->image, &reader->loader->inflater, (uint32_t)offset, size);
    require(reader, bytes);
    return bytes;
}

// A cursor that has failed gives zeros. That is checked once, at the end of the record.
static inline uint32_t get_below(Reader *reader, uint64_t limit)
{
    uint64_t number = image_get_number(&reader->cursor);
    require(reader, number < limit);
    return (uint32_t)number;
}

static inline uint32_t get_word(Reader *reader)
{
    return get_below(reader, 1ull << 32);
}

// The number of items that follow, each of which takes a byte at least.
static inline uint32_t get_count(Reader *reader)
{
    return get_below(reader, (uint64_t)(reader->cursor.end - reader->cursor.at));
}

static inline void open_record(Reader *reader, uint32_t record)
{
    const Image *image = &reader->module->image;
    require(reader, record < image->header.sections.record_count);
    uint32_t offset;
    memcpy(&offset, read_stream(reader, image->header.sections.directory + record * 4ull, 4), 4);
    reader->cursor = image_record_at(image, &reader->loader->inflater, offset);
    require(reader, !reader->cursor.has_failed);
}

static inline uint32_t find_record(const Reader *reader, uint64_t key)
{
    uint32_t record;
    require(reader, image_find(&reader->module->image, &reader->loader->inflater, key, &record));
    return record;
}

// How the record of a declaration or of an index entry begins.
typedef struct Hashes {
    uint64_t key, own, body;
} Hashes;

static inline Hashes get_hashes(Reader *reader, uint32_t tag)
{
    Hashes hashes = {0};
    hashes.key = image_get_key(&reader->cursor);
    hashes.own = image_get_key(&reader->cursor);
    hashes.body = tag == NODE_DECL ? image_get_key(&reader->cursor) : 0;
    return hashes;
}

// Reads the fields up to the records of the parts.
static inline Hashes get_decl_numbers(Reader *reader, Decl *decl)
{
    Hashes hashes = get_hashes(reader, NODE_DECL);
    decl->key[0] = (uint32_t)hashes.key;
    decl->key[1] = (uint32_t)(hashes.key >> 32);
    decl->kind = (uint8_t)get_below(reader, DECL_KIND_COUNT);
    decl->intrinsic =
        (uint16_t)get_below(reader, decl->kind == DECL_STRUCT ? NODE_KIND_COUNT : IR_OP_COUNT);
    decl->generic_count = (uint16_t)get_below(reader, UINT16_MAX);
    decl->modifiers = get_word(reader);
    decl->index = get_word(reader);
    return hashes;
}

// A record that has not been decoded yet.
Id loader_decode_new(const Reader *from, uint32_t record);

static inline Id decode(const Reader *from, uint32_t record)
{
    require(from, record < from->module->image.header.sections.record_count);
    const Id *page = from->pages[record / PAGE_RECORDS];
    Id id = page ? page[record % PAGE_RECORDS] : 0;
    return id || !record ? id : loader_decode_new(from, record);
}
