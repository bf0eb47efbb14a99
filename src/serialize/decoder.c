// Makes nodes of records. Every number from an image is range-checked here, and so is the form of
// every node from a file. They are trusted afterwards.
#include "serialize/reader.h"

#include "base/os.h"
#include "ir/body.h"
#include "serialize/checks.h"

// A declaration keeps the records of its parts until they are asked for.
typedef struct LoadedDecl {
    Decl decl;
    uint32_t body_hash[2];
#define X(field, part) uint32_t field;
    RECORD_DECL_PARTS(X)
#undef X
} LoadedDecl;

static void note_use(const Reader *reader, uint64_t key, uint64_t hash, bool is_entry)
{
    VEC_PUSH(&reader->pool->arena, &reader->loader->uses, {key, hash, reader->number, is_entry});
}

static void remember(const Reader *reader, uint32_t record, Id id)
{
    Id **page = &reader->pages[record / PAGE_RECORDS];
    if (!*page)
        *page = ARENA_ARRAY(&reader->pool->arena, Id, PAGE_RECORDS);
    (*page)[record % PAGE_RECORDS] = id;
}

static inline Id get_node(Reader *reader)
{
    return decode(reader, get_word(reader));
}

static Id builtin_with_key(const Pool *pool, uint64_t key)
{
    uint32_t at = (uint32_t)key;
    Id id;
    while ((id = ir_next_builtin(pool->builtins->decls, (uint32_t)key, &at)) &&
           map_pair(ir_decl(pool, id)->key[1], ir_decl(pool, id)->key[0]) != key) {
    }
    return id;
}

static Id decode_external(Reader *reader)
{
    uint64_t key = image_get_key(&reader->cursor);
    uint32_t import = get_below(reader, reader->module->image.imports.count + 1);
    const Module *owner = import ? reader->module->imports[import - 1] : NULL;
    Id decl = 0;
    if (owner) {
        Reader other = decoder_of(reader->loader, loader_add(reader->loader, owner));
        other.is_inside_decl = reader->is_inside_decl;
        decl = decode(&other, find_record(&other, key));
    } else if (!import) {
        decl = builtin_with_key(reader->pool, key);
    }
    if (ir_kind(reader->pool, decl) != NODE_DECL)
        ir_fatal(reader->pool, (Location){0}, E_BAD_MODULE_FILE,
                 "the module '%s' uses a symbol that '%s' does not have; rebuild it from source",
                 reader->module->path,
                 import ? reader->module->image.imports.items[import - 1].name : "shc");
    return decl;
}

static Id decode_decl(Reader *reader, uint32_t record)
{
    Pool *pool = reader->pool;
    Id id = ir_allocate(pool, NODE_DECL, sizeof(LoadedDecl));
    remember(reader, record, id);
    reader->loader->decoded_decl_count++;
    Decl *decl = ir_decl(pool, id);
    decl->module = reader->number;
    decl->origin = record;
    Hashes hashes = get_decl_numbers(reader, decl);
    note_use(reader, hashes.key, hashes.own, false);
    LoadedDecl *loaded = (LoadedDecl *)decl;
    memcpy(loaded->body_hash, &hashes.body, sizeof hashes.body);
    unsigned present = 0;
#define X(field, part) present |= (loaded->field = get_word(reader)) ? 1 << (part) : 0;
    RECORD_DECL_PARTS(X)
#undef X
    decl->parts_done = (uint8_t)~present;
    reader->is_inside_decl = true;
    decl->name = get_node(reader);
    decl->parent = get_node(reader);
    decl->generics = get_node(reader);
    decl->location.file = get_node(reader);
    decl->location.line = get_below(reader, IR_MAX_LINE + 1);
    decl->location.column = get_below(reader, IR_MAX_COLUMN + 1);
    REQUIRE_OF_FILE(reader, checks_decl(pool, id));
    for (DeclPart part = 0; part < PART_COUNT; part++)
        REQUIRE_OF_FILE(reader, present >> part & 1 || checks_decl_part(pool, id, part));
    return id;
}

void loader_decode_part(Loader *loader, Id id, DeclPart wanted)
{
    Decl *decl = ir_decl(loader->keys.pool, id);
    const LoadedDecl *loaded = (const LoadedDecl *)decl;
    Reader reader = decoder_of(loader, decl->module);
    if (wanted == PART_BODY)
        note_use(&reader, map_pair(decl->key[1], decl->key[0]) - 1,
                 map_pair(loaded->body_hash[1], loaded->body_hash[0]), false);
#define X(field, part) \
    if (wanted == (part)) \
        decl->field = decode(&reader, loaded->field);
    RECORD_DECL_PARTS(X)
#undef X
    REQUIRE_OF_FILE(&reader, checks_decl_part(reader.pool, id, wanted));
}

// The loop over a body keeps its place in a cursor of its own, which can stay in registers.
static inline uint32_t take_word(const Reader *reader, ImageCursor *cursor)
{
    if (cursor->at < cursor->end && *cursor->at < 0x80)
        return *cursor->at++;
    if (cursor->end - cursor->at >= 2 && cursor->at[1] < 0x80) {
        cursor->at += 2;
        return (cursor->at[-2] & 0x7Fu) | (unsigned)cursor->at[-1] << 7;
    }
    ImageCursor rest = {cursor->at, cursor->end, false};
    uint64_t number = image_get_number(&rest);
    require(reader, number <= UINT32_MAX && !rest.has_failed);
    cursor->at = rest.at;
    return (uint32_t)number;
}

static inline Value take_operand(const Reader *reader, ImageCursor *cursor, uint32_t index)
{
    uint32_t number = take_word(reader, cursor);
    if (!(number & 1))
        return decode(reader, number >> 1);
    require(reader, (number >> 1) - 1 < index);
    return IR_LOCAL | (index - (number >> 1));
}

static __attribute__((noinline)) Id decode_body(Reader *reader, uint32_t record)
{
    uint32_t count = get_count(reader);
    Id id = ir_new_body(reader->pool, count, get_count(reader));
    IrBody body = ir_body(reader->pool, id);
    Instruction *instruction = (Instruction *)body.instructions;
    Location *locations = (Location *)body.locations;
    ImageCursor cursor = reader->cursor;
    uint32_t overflow_count = 0;
    uint32_t flags = 0;
    uint32_t line = 0;
    uint32_t column = 0;
    Id file = 0;
    Id type = 0;
    for (uint32_t i = 0; i < count; i++, instruction++) {
        require(reader, cursor.end - cursor.at >= 2 && cursor.at[0] < IR_OP_COUNT);
        IrOp op = *cursor.at++;
        unsigned shape = *cursor.at++;
        flags |= ir_op_flags[op];
        if (shape & SHAPE_HAS_TYPE)
            type = decode(reader, take_word(reader, &cursor));
        if (shape & SHAPE_HAS_FILE)
            file = decode(reader, take_word(reader, &cursor));
        if (shape & SHAPE_HAS_LINE) {
            uint32_t step = take_word(reader, &cursor);
            line += (step >> 1) ^ (0 - (step & 1));
        }
        if (shape & SHAPE_HAS_COLUMN)
            column = take_word(reader, &cursor);
        locations[i] = (Location){file, column, line};
        uint32_t operand_count = shape >> SHAPE_COUNT_SHIFT;
        if (operand_count <= IR_INLINE_OPERANDS) {
            Value first = operand_count ? take_operand(reader, &cursor, i) : 0;
            Value second = operand_count > 1 ? take_operand(reader, &cursor, i) : 0;
            *instruction = (Instruction){op, operand_count, type, {first, second}};
            continue;
        }
        if (operand_count == SHAPE_LONG_COUNT)
            operand_count = take_word(reader, &cursor);
        require(reader, operand_count > IR_INLINE_OPERANDS && operand_count <= IR_MAX_OPERANDS &&
                            operand_count <= body.overflow_count - overflow_count);
        *instruction = (Instruction){op, operand_count, type, {overflow_count}};
        for (uint32_t j = 0; j < operand_count; j++)
            ((Value *)body.overflow)[overflow_count++] = take_operand(reader, &cursor, i);
    }
    body.flags = flags;
    REQUIRE_OF_FILE(reader, checks_body(reader->pool, &body, &reader->module->image, record));
    return ir_replace_body(reader->pool, id, &body);
}

static Id decode_entry(Reader *reader)
{
    Hashes hashes = get_hashes(reader, RECORD_ENTRY);
    note_use(reader, hashes.key, hashes.own, true);
    uint32_t count = get_count(reader);
    Id list = ir_allocate(reader->pool, NODE_LIST, sizeof(Node) + count * sizeof(Id));
    Node *node = (Node *)ir_node(reader->pool, list);
    for (uint32_t i = 0; i < count; i++) {
        node->operands[i] = get_node(reader);
        node->flags |= ir_node(reader->pool, node->operands[i])->flags;
    }
    return list;
}

static Id decode_interned(Reader *reader, NodeKind kind)
{
    Node shape = {.kind = (uint8_t)kind};
    shape.aux = (uint16_t)get_below(reader, UINT16_MAX + 1);
    uint32_t id_count = get_count(reader);
    bool is_number = kind == NODE_INTEGER || kind == NODE_FLOAT;
    require(reader, !is_number || id_count == 1);
    shape.count = id_count + (is_number ? 2 : 0);
    Id *operands = arena_take(&reader->pool->scratch, shape.count * sizeof(Id));

    for (uint32_t i = 0; i < id_count; i++)
        operands[i] = get_node(reader);
    if (is_number) {
        uint64_t bits =
            kind == NODE_FLOAT ? image_get_key(&reader->cursor) : image_get_number(&reader->cursor);
        memcpy(&operands[1], &bits, sizeof bits);
    }
    REQUIRE_OF_FILE(reader,
                    checks_node(reader->pool, kind, shape.aux, (Ids){operands, shape.count}));
    return ir_intern(reader->pool, kind, shape.aux, (Ids){operands, shape.count});
}

static Id decode_text(Reader *reader, bool is_path)
{
    Arena *scratch = &reader->pool->scratch;
    Bytes bytes = image_get_bytes(&reader->cursor);
    require(reader, !reader->cursor.has_failed);
    if (!is_path)
        return ir_string(reader->pool, bytes.data, bytes.size);
    return ir_c_string(reader->pool,
                       path_join(scratch, path_directory(scratch, reader->module->path),
                                 arena_string(scratch, bytes.data, bytes.size)));
}

Id loader_decode_new(const Reader *from, uint32_t record)
{
    Pool *pool = from->pool;
    Id id;
    Reader reader = *from;
    open_record(&reader, record);
    ArenaMark mark = arena_mark(&pool->scratch);
    ir_descend(pool, (Location){0});
    uint32_t tag = get_word(&reader);
    require(&reader, !reader.is_inside_decl || tag <= NODE_DECL || tag >= RECORD_EXTERNAL);
    if (tag == RECORD_EXTERNAL) {
        id = decode_external(&reader);
    } else if (tag == RECORD_FILE || tag == NODE_STRING) {
        id = decode_text(&reader, tag == RECORD_FILE);
    } else if (tag == NODE_DECL) {
        id = decode_decl(&reader, record);
    } else if (tag == RECORD_ENTRY) {
        id = decode_entry(&reader);
    } else if (tag == NODE_BODY) {
        id = decode_body(&reader, record);
    } else {
        require(&reader, tag && tag < NODE_KIND_COUNT);
        id = decode_interned(&reader, tag);
    }
    ir_ascend(pool);
    arena_release(&pool->scratch, mark);
    require(&reader, !reader.cursor.has_failed);
    remember(from, record, id);
    return id;
}
