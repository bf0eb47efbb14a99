// Writes records. What a body or a signature names is written next to it, so that reading one
// symbol touches few chunks.
#include "serialize/writer.h"

#include "base/os.h"
#include "ir/body.h"
#include "serialize/contents.h"
#include "serialize/records.h"

#include <string.h>

typedef struct Pending {
    Id node;
    uint32_t record;
    bool is_file;
} Pending;

typedef struct Writer {
    Loader *loader;
    Pool *pool;
    Arena *arena;
    const char *directory; // of the module's source
    Contents contents;
    Text stream, record;
    Map records; // node, and whether it is a file name, to record
    WordVec offsets;
    VEC(Pending) pending;
    Map table;
    VEC(ImageImport) imports;
    Map imported; // module to 1 + an index into `imports`
} Writer;

static uint32_t record_of(Writer *writer, Id node, bool is_file)
{
    uint32_t record = node ? map_get(&writer->records, map_pair(is_file, node)) : 0;
    if (record || !node)
        return record;
    record = writer->offsets.count;
    VEC_PUSH(writer->arena, &writer->offsets, 0);
    VEC_PUSH(writer->arena, &writer->pending, {node, record, is_file});
    map_put(writer->arena, &writer->records, map_pair(is_file, node), record);
    return record;
}

static void put(Writer *writer, uint64_t number)
{
    image_put_number(&writer->record, number);
}

static void put_node(Writer *writer, Id node)
{
    put(writer, record_of(writer, node, false));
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

static void put_decl(Writer *writer, Id id)
{
    const Decl *decl = ir_decl(writer->pool, id);
    uint64_t key = keys_of(&writer->loader->keys, id);
    if (decl->module != MODULE_OWN) {
        put(writer, RECORD_EXTERNAL);
        put(writer, decl->module == MODULE_BUILTIN
                        ? 0
                        : import_entry(writer, loader_module(writer->loader, decl->module)));
        put(writer, key);
        return;
    }
    put(writer, NODE_DECL);
    put(writer, key);
    put(writer, contents_of_decl(&writer->contents, id));
    put(writer, contents_of(&writer->contents, decl->body));
    put(writer, decl->kind);
    put(writer, decl->intrinsic);
    put(writer, decl->generic_count);
    put(writer, decl->modifiers);
    put(writer, decl->index);
#define X(field, part) put_node(writer, decl->field);
    RECORD_DECL_PARTS(X)
#undef X
    put_node(writer, decl->name);
    put_node(writer, decl->parent);
    put_node(writer, decl->generics);
    put(writer, record_of(writer, decl->location.file, true));
    put(writer, decl->location.line);
    put(writer, decl->location.column);
}

static void put_body(Writer *writer, Id id)
{
    IrBody body = ir_body(writer->pool, id);
    Location last = {0};
    put(writer, NODE_BODY);
    put(writer, body.count);
    for (uint32_t i = 0; i < body.count; i++) {
        put(writer, body.instructions[i].op);
        put_node(writer, body.instructions[i].type);
        put(writer, body.instructions[i].count);
        IR_FOR_EACH (operand, ir_operands(&body, i))
            put(writer, ir_is_local(operand) ? (i - ir_index(operand)) << 1 | 1
                                             : record_of(writer, operand, false) << 1);
        Location location = body.locations[i];
        int32_t step = (int32_t)location.line - (int32_t)last.line;
        put(writer, location.file == last.file ? 0 : record_of(writer, location.file, true));
        put(writer, (uint32_t)step << 1 ^ (uint32_t)(step >> 31));
        put(writer, location.column);
        last = location;
    }
}

static void put_file(Writer *writer, Id name)
{
    const char *path = ir_chars(writer->pool, name);
    const char *relative = path_relative(writer->arena, writer->directory, path);
    path = relative ? relative : path_file_name(path);
    put(writer, RECORD_FILE);
    image_put_bytes(&writer->record, (Bytes){path, strlen(path)});
}

static void put_record(Writer *writer, Pending pending)
{
    const Pool *pool = writer->pool;
    const Node *node = ir_node(pool, pending.node);
    if (pending.is_file) {
        put_file(writer, pending.node);
    } else if (node->kind == NODE_DECL) {
        put_decl(writer, pending.node);
    } else if (node->kind == NODE_BODY) {
        put_body(writer, pending.node);
    } else if (node->kind == NODE_STRING) {
        put(writer, NODE_STRING);
        image_put_bytes(&writer->record,
                        (Bytes){ir_chars(pool, pending.node), ir_length(pool, pending.node)});
    } else {
        put(writer, node->kind);
        put(writer, node->aux);
        put(writer, node->count);
        for (uint32_t i = 0; i < node->count; i++)
            put(writer, i < ir_id_operand_count(node) ? record_of(writer, node->operands[i], false)
                                                      : node->operands[i]);
    }
}

static void publish(Writer *writer, uint64_t key, uint32_t record)
{
    map_put(writer->arena, &writer->table, key, record);
    while (writer->pending.count) {
        Pending pending = writer->pending.items[--writer->pending.count];
        writer->record.count = 0;
        put_record(writer, pending);
        writer->offsets.items[pending.record] = writer->stream.count;
        image_put_bytes(&writer->stream, text_bytes(&writer->record));
    }
}

static void publish_index(Writer *writer)
{
    Pool *pool = writer->pool;
    VEC_FOR_EACH (entry, &pool->index_order) {
        Id items = ir_index_items(pool, &pool->index, entry->owner, entry->key);
        uint64_t key = keys_of_index_entry(&writer->loader->keys, entry->owner, entry->key);
        writer->record.count = 0;
        put(writer, RECORD_ENTRY);
        put(writer, key);
        put(writer, contents_of(&writer->contents, items));
        put_node(writer, items);
        VEC_PUSH(writer->arena, &writer->offsets, writer->stream.count);
        image_put_bytes(&writer->stream, text_bytes(&writer->record));
        publish(writer, key, writer->offsets.count - 1);
    }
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
                     .contents.loader = loader,
                     .stream.arena = arena,
                     .record.arena = arena};
    VEC_PUSH(arena, &writer.offsets, 0);
    VEC_FOR_EACH (import, &summary->imports) {
        VEC_PUSH(arena, &writer.imports, {import->name, 0, import->is_exported});
        map_put(arena, &writer.imported, (uintptr_t)import->module, writer.imports.count);
    }
    keys_assign(&loader->keys);
    publish(&writer, 2, 0); // keys are odd; this one keeps the table from being empty
    VEC_FOR_EACH (decl, &pool->decls)
        publish(&writer, keys_of(&loader->keys, *decl), record_of(&writer, *decl, false));
    publish_index(&writer);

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
