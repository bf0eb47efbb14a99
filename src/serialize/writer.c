// Writes records, each after those that it names, so that reading one symbol touches few chunks.
//
// Each record gets a content hash on the way. It is equal for two symbols that mean the same,
// wherever they stand in their source; another declaration counts only by its stable key.
#include "serialize/writer.h"

#include "base/os.h"
#include "ir/body.h"
#include "serialize/records.h"

#include <string.h>

// Room for a record's fixed fields, and for each number of 32 bits.
enum { FIELDS_ROOM = 160, WORD_ROOM = 5 };

typedef struct Writer {
    Loader *loader;
    Pool *pool;
    Arena *arena;
    const char *directory; // of the module's source
    Text stream, body;
    Map records, files; // from nodes
    WordVec offsets;
    VEC(uint64_t) hashes; // by record; none is zero
    struct {
        Id node;
        uint32_t record;
    } recent[256]; // answers of `records`
    Map table;
    VEC(ImageImport) imports;
    Map imported; // module to 1 + an index into `imports`
} Writer;

// Cheaper than hash_combine, for the many small numbers of a body.
static uint64_t mix(uint64_t hash, uint64_t value)
{
    __uint128_t product = (__uint128_t)(hash ^ value ^ 0xA0761D6478BD642Fu) * 0x9E3779B97F4A7C15u;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static char *put_key(char *at, uint64_t key)
{
    return (char *)memcpy(at, &key, sizeof key) + sizeof key;
}

// Where the fields go, after the tag. Nothing else may be written until the record ends.
static char *start_record(Writer *writer, unsigned tag, size_t room)
{
    VEC_RESERVE(writer->arena, &writer->stream, FIELDS_ROOM + room);
    char *at = writer->stream.items + writer->stream.count + 1;
    *at = (char)tag;
    return at + 1;
}

// Returns the record's offset.
static uint32_t end_record(Writer *writer, const char *end)
{
    uint32_t offset = writer->stream.count;
    char *start = writer->stream.items + offset;
    size_t size = (size_t)(end - start) - 1;
    char length[IMAGE_LONGEST_NUMBER];
    size_t length_size = (size_t)(image_encode(length, size) - length);
    if (length_size > 1)
        memmove(start + length_size, start + 1, size);
    image_encode(start, size);
    writer->stream.count += (uint32_t)(length_size + size);
    return offset;
}

static uint32_t number_record(Writer *writer, uint32_t offset, uint64_t hash)
{
    VEC_PUSH(writer->arena, &writer->offsets, offset);
    VEC_PUSH(writer->arena, &writer->hashes, hash | 1);
    return writer->offsets.count - 1;
}

static uint32_t write_text(Writer *writer, unsigned tag, Bytes text, uint64_t hash)
{
    char *at = image_encode(start_record(writer, tag, text.size), text.size);
    memcpy(at, text.data, text.size);
    return number_record(writer, end_record(writer, at + text.size), hash);
}

static uint32_t record_of_file(Writer *writer, Id name)
{
    uint32_t record = name ? map_get(&writer->files, name) : 0;
    if (record || !name)
        return record;
    const char *path = ir_chars(writer->pool, name);
    const char *relative = path_relative(writer->arena, writer->directory, path);
    path = relative ? relative : path_file_name(path);
    record = write_text(writer, RECORD_FILE, (Bytes){path, strlen(path)}, 0);
    map_put(writer->arena, &writer->files, name, record);
    return record;
}

static uint32_t write_node(Writer *writer, Id id);

static __attribute__((noinline)) uint32_t find_record(Writer *writer, Id id)
{
    uint32_t record = id ? map_get(&writer->records, id) : 0;
    record = record || !id ? record : write_node(writer, id);
    writer->recent[id % COUNT_OF(writer->recent)].node = id;
    return writer->recent[id % COUNT_OF(writer->recent)].record = record;
}

static inline uint32_t record_of(Writer *writer, Id id)
{
    return writer->recent[id % COUNT_OF(writer->recent)].node == id
               ? writer->recent[id % COUNT_OF(writer->recent)].record
               : find_record(writer, id);
}

// Also adds the node to a hash.
static inline uint32_t hashed_record_of(Writer *writer, Id id, uint64_t *hash)
{
    uint32_t record = record_of(writer, id);
    *hash = mix(*hash, writer->hashes.items[record]);
    return record;
}

// Makes an entry for a module that is imported only indirectly, by way of one that imports it.
static uint32_t import_entry(Writer *writer, const Module *module)
{
    uint32_t entry = map_get(&writer->imported, (uintptr_t)module);
    for (uint32_t i = 0; !entry; i++) {
        const Module *importer = writer->loader->modules.items[i];
        for (uint32_t j = 0; j < importer->image.imports.count && !entry; j++) {
            const ImageImport *import = &importer->image.imports.items[j];
            if (import->importer || importer->imports[j] != module)
                continue;
            VEC_PUSH(writer->arena, &writer->imports,
                     {.name = import->name, .importer = import_entry(writer, importer)});
            map_put(writer->arena, &writer->imported, (uintptr_t)module, writer->imports.count);
            entry = writer->imports.count;
        }
    }
    return entry;
}

static uint32_t write_external(Writer *writer, Id id)
{
    uint32_t number = ir_decl(writer->pool, id)->module;
    const Module *module = number == MODULE_BUILTIN ? NULL : loader_module(writer->loader, number);
    uint64_t key = keys_of(&writer->loader->keys, id);
    uint32_t entry = module ? import_entry(writer, module) : 0;
    char *at = image_encode(put_key(start_record(writer, RECORD_EXTERNAL, 0), key), entry);
    return number_record(writer, end_record(writer, at),
                         mix(key, module ? hash_of_string(module->image.name) : MODULE_BUILTIN));
}

static char *put_location(Writer *writer, char *at, Location location, Location last, char *shape)
{
    if (location.file != last.file) {
        *shape |= SHAPE_HAS_FILE;
        at = image_encode(at, record_of_file(writer, location.file));
    }
    if (location.line != last.line) {
        int32_t step = (int32_t)location.line - (int32_t)last.line;
        *shape |= SHAPE_HAS_LINE;
        at = image_encode(at, (uint32_t)step << 1 ^ (uint32_t)(step >> 31));
    }
    if (location.column != last.column) {
        *shape |= SHAPE_HAS_COLUMN;
        at = image_encode(at, location.column);
    }
    return at;
}

// It is put together apart from the stream, which meanwhile gets what it names.
static __attribute__((noinline)) uint32_t write_body(Writer *writer, Id id)
{
    enum { INSTRUCTION_ROOM = 2 + 5 * WORD_ROOM };
    IrBody body = ir_body(writer->pool, id);
    Text *text = &writer->body;
    text->count = 0;
    VEC_RESERVE(writer->arena, text, body.count * 8ull + 1);
    char *at = text->items;
    const char *end = at + text->capacity;
    uint64_t hash = mix(NODE_BODY, body.count);
    Location location = {0};
    Id type = 0;
    uint32_t overflow_count = 0;
    for (uint32_t i = 0; i < body.count; i++) {
        Instruction instruction = body.instructions[i];
        uint32_t count = instruction.count;
        char shape =
            (char)((count < SHAPE_LONG_COUNT ? count : SHAPE_LONG_COUNT) << SHAPE_COUNT_SHIFT);
        size_t room = INSTRUCTION_ROOM + (size_t)count * WORD_ROOM;
        if ((size_t)(end - at) < room) {
            text->count = (uint32_t)(at - text->items);
            VEC_RESERVE(writer->arena, text, room);
            at = text->items + text->count;
            end = text->items + text->capacity;
        }
        char *start = at;
        at += 2;
        hash = mix(hash, map_pair(instruction.op << 1 | (instruction.type != type), count));
        if (instruction.type != type) {
            shape |= SHAPE_HAS_TYPE;
            at = image_encode(at, hashed_record_of(writer, type = instruction.type, &hash));
        }
        at = put_location(writer, at, body.locations[i], location, &shape);
        location = body.locations[i];
        const Value *operand = body.instructions[i].operands;
        if (count > IR_INLINE_OPERANDS) {
            operand = body.overflow + *operand;
            overflow_count += count;
            at = count >= SHAPE_LONG_COUNT ? image_encode(at, count) : at;
        }

        start[0] = (char)instruction.op;
        start[1] = shape;
        for (; count; count--, operand++) {
            if (ir_is_local(*operand)) {
                hash = mix(hash, *operand);
                at = image_encode(at, (i - *operand) << 1 | 1);
            } else {
                at = image_encode(at, hashed_record_of(writer, *operand, &hash) << 1);
            }
        }
    }
    size_t size = (size_t)(at - text->items);
    at = image_encode(image_encode(start_record(writer, NODE_BODY, size), body.count),
                      overflow_count);
    memcpy(at, text->items, size);
    return number_record(writer, end_record(writer, at + size), hash);
}

// The numbers that stand for a node's operands, in scratch memory.
static Ids numbers_of(Writer *writer, const Node *node, uint64_t *hash)
{
    uint32_t *numbers = arena_take(&writer->pool->scratch, node->count * sizeof(uint32_t));
    uint32_t id_count = ir_id_operand_count(node);
    *hash = mix(0, map_pair(node->kind << 16 | node->aux, node->count));
    ir_descend(writer->pool, (Location){0});
    for (uint32_t i = 0; i < id_count; i++)
        numbers[i] = hashed_record_of(writer, node->operands[i], hash);
    ir_ascend(writer->pool);
    for (uint32_t i = id_count; i < node->count; i++)
        *hash = mix(*hash, numbers[i] = node->operands[i]);
    return (Ids){numbers, node->count};
}

static char *put_numbers(char *at, Ids numbers)
{
    IR_FOR_EACH (number, numbers)
        at = image_encode(at, number);
    return at;
}

static uint32_t write_interned(Writer *writer, const Node *node)
{
    ArenaMark mark = arena_mark(&writer->pool->scratch);
    uint64_t hash;
    Ids numbers = numbers_of(writer, node, &hash);
    char *at = start_record(writer, node->kind, (size_t)node->count * WORD_ROOM);
    numbers.count = ir_id_operand_count(node);
    at = put_numbers(image_encode(image_encode(at, node->aux), numbers.count), numbers);
    if (numbers.count < node->count) {
        uint64_t bits = map_pair(node->operands[2], node->operands[1]);
        at = node->kind == NODE_FLOAT ? put_key(at, bits) : image_encode(at, bits);
    }
    arena_release(&writer->pool->scratch, mark);
    return number_record(writer, end_record(writer, at), hash);
}

static uint32_t write_node(Writer *writer, Id id)
{
    const Pool *pool = writer->pool;
    const Node *node = ir_node(pool, id);
    uint32_t record;
    if (node->kind == NODE_DECL)
        record = write_external(writer, id);
    else if (node->kind == NODE_STRING)
        record = write_text(writer, NODE_STRING, (Bytes){ir_chars(pool, id), ir_length(pool, id)},
                            ir_string_key(pool, id));
    else
        record = write_interned(writer, node);
    map_put(writer->arena, &writer->records, id, record);
    return record;
}

static void write_decl(Writer *writer, Id id)
{
    const Decl *decl = ir_decl(writer->pool, id);
    uint32_t body = decl->body ? write_body(writer, decl->body) : 0;
    uint64_t hash = mix(0, map_pair(decl->kind << 16 | decl->intrinsic, decl->generic_count));
    hash = mix(mix(hash, map_pair(decl->modifiers, decl->index)), !body);
    uint32_t numbers[32] = {decl->kind, decl->intrinsic, decl->generic_count, decl->modifiers,
                            decl->index};
    uint32_t count = 5;
#define X(field, part) \
    numbers[count++] = (part) == PART_BODY ? body : hashed_record_of(writer, decl->field, &hash);
    RECORD_DECL_PARTS(X)
#undef X
    numbers[count++] = record_of(writer, decl->name);
    numbers[count++] = record_of(writer, decl->parent);
    numbers[count++] = hashed_record_of(writer, decl->generics, &hash);
    numbers[count++] = record_of_file(writer, decl->location.file);
    numbers[count++] = decl->location.line;
    numbers[count++] = decl->location.column;
    uint64_t key = keys_of(&writer->loader->keys, id);
    char *at = put_key(put_key(start_record(writer, NODE_DECL, 0), key), hash | 1);
    at = put_numbers(put_key(at, writer->hashes.items[body]), (Ids){numbers, count});
    uint32_t record = record_of(writer, id);
    writer->offsets.items[record] = end_record(writer, at);
    map_put(writer->arena, &writer->table, key, record);
}

static void write_entry(Writer *writer, IndexEntry entry)
{
    Pool *pool = writer->pool;
    uint64_t key = keys_of_index_entry(&writer->loader->keys, entry.owner, entry.key);
    ArenaMark mark = arena_mark(&pool->scratch);
    uint64_t hash;
    Ids items =
        numbers_of(writer, ir_node(pool, ir_index_items(pool, entry.owner, entry.key)), &hash);
    char *at = start_record(writer, RECORD_ENTRY, (size_t)items.count * WORD_ROOM);
    at = put_numbers(image_encode(put_key(put_key(at, key), hash | 1), items.count), items);
    arena_release(&pool->scratch, mark);
    map_put(writer->arena, &writer->table, key,
            number_record(writer, end_record(writer, at), hash));
}

static void write_records(Writer *writer)
{
    Pool *pool = writer->pool;
    Keys *keys = &writer->loader->keys;
    size_t published_count = (size_t)pool->decls.count + pool->index_order.count;
    size_t expected_count = published_count + pool->decls.count + pool->interned.count / 2;
    map_reserve(writer->arena, &writer->table, published_count + 1);
    map_reserve(writer->arena, &writer->records, pool->decls.count + pool->interned.count / 2);
    VEC_RESERVE(writer->arena, &writer->offsets, expected_count);
    VEC_RESERVE(writer->arena, &writer->hashes, expected_count);
    VEC_RESERVE(writer->arena, &writer->stream,
                pool->word_count + published_count * 32 + writer->table.capacity * sizeof(MapSlot));
    keys_assign(keys);
    number_record(writer, 0, 0);
    VEC_FOR_EACH (decl, &pool->decls)
        map_put(writer->arena, &writer->records, *decl,
                number_record(writer, 0, mix(keys_of(keys, *decl), MODULE_OWN)));
    VEC_FOR_EACH (decl, &pool->decls)
        write_decl(writer, *decl);
    VEC_FOR_EACH (entry, &pool->index_order)
        write_entry(writer, *entry);
}

static void put_uses(Writer *writer)
{
    VEC_FOR_EACH (use, &writer->loader->uses) {
        if (use->is_entry)
            continue;
        image_put_number(&writer->stream,
                         import_entry(writer, loader_module(writer->loader, use->module)));
        image_put_number(&writer->stream, use->key);
        image_put_number(&writer->stream, use->hash);
    }
}

static void put_summary(Writer *writer, const char *name)
{
    Text *stream = &writer->stream;
    image_put_string(stream, name);
    image_put_number(stream, writer->imports.count);
    VEC_FOR_EACH (import, &writer->imports) {
        image_put_string(stream, import->name);
        image_put_number(stream, import->importer);
        image_put_number(stream, import->is_exported);
    }
}

Bytes serialize_module(Loader *loader, const ModuleSummary *summary, Arena *output)
{
    Pool *pool = loader->keys.pool;
    Arena *arena = &pool->arena;
    Writer writer = {.loader = loader,
                     .pool = pool,
                     .arena = arena,
                     .directory = path_directory(arena, summary->path),
                     .stream.arena = arena};
    VEC_FOR_EACH (import, &summary->imports) {
        VEC_PUSH(arena, &writer.imports, {import->name, 0, import->is_exported});
        map_put(arena, &writer.imported, (uintptr_t)import->module, writer.imports.count);
    }
    write_records(&writer);

    Text *stream = &writer.stream;
    ImageSections sections = {.directory = stream->count,
                              .record_count = writer.offsets.count,
                              .table_capacity = writer.table.capacity,
                              .symbol_count = pool->decls.count};
    text_append(stream, writer.offsets.items, writer.offsets.count * sizeof(uint32_t));
    sections.table = stream->count;
    text_append(stream, writer.table.slots, writer.table.capacity * sizeof(MapSlot));
    sections.uses = stream->count;
    put_uses(&writer);
    sections.summary = stream->count;
    put_summary(&writer, summary->name);
    return image_pack(output, text_bytes(stream), sections, false);
}
