// Reads and writes packs. The directory's records are:
//
//     a variant   module's number, offset and size of its image, count, imports
//     a module    path, count, then for each choice: variant, count, conditions
//     a name      count, modules
//
// and its trailer lists the modules.
#include "serialize/pack.h"

#include <stdlib.h>
#include <string.h>

static const char magic[8] = "SHCPACK\n";

typedef struct PackHeader {
    char magic[8];
    uint64_t directory_size, file_size;
} PackHeader;

// Keys of the directory's table, besides those of a PackIndex.
enum { KEY_OF_MACRO = 16, KEY_OF_NUMBER, KEY_OF_CHOICE };
// A module with more choices has them in the table too.
enum { FEW_CHOICES = 8 };

const char *pack_open(Pack *pack, Arena *arena, Bytes file, ImageInflater *inflater)
{
    PackHeader header;
    if (file.size < sizeof header || memcmp(file.data, magic, sizeof magic) != 0)
        return "it is not a pack written by shc";
    memcpy(&header, file.data, sizeof header);
    if (header.file_size != file.size || header.directory_size > file.size - sizeof header)
        return "it is damaged; rebuild it from source";
    Bytes directory = {file.data + sizeof header, header.directory_size};
    pack->images =
        (Bytes){directory.data + directory.size, file.size - sizeof header - directory.size};
    return image_open(&pack->directory, arena, directory, inflater);
}

static WordVec get_words(PackReader *reader, ImageCursor cursor)
{
    WordVec words = {0};
    for (uint64_t count = image_get_number(&cursor); count && !cursor.has_failed; count--)
        VEC_PUSH(reader->arena, &words, (uint32_t)image_get_number(&cursor));
    reader->is_damaged |= cursor.has_failed;
    return reader->is_damaged ? (WordVec){0} : words;
}

static ImageCursor record_at(PackReader *reader, uint32_t offset)
{
    return image_record_at(&reader->pack->directory, reader->inflater, offset);
}

static uint32_t look_up(PackReader *reader, uint64_t kind, uint64_t hash)
{
    uint32_t value;
    reader->is_damaged |=
        !image_find(&reader->pack->directory, reader->inflater, hash_combine(kind, hash), &value);
    return value;
}

WordVec pack_all_modules(PackReader *reader)
{
    return get_words(reader, image_cursor(reader->pack->directory.trailer));
}

WordVec pack_find(PackReader *reader, PackIndex index, const char *name)
{
    uint32_t offset = look_up(reader, index, hash_of_string(name));
    return offset ? get_words(reader, record_at(reader, offset)) : (WordVec){0};
}

bool pack_lacks_macro(PackReader *reader, uint32_t name_hash)
{
    return look_up(reader, KEY_OF_MACRO, name_hash);
}

const char *pack_module_path(PackReader *reader, uint32_t module)
{
    ImageCursor cursor = record_at(reader, module);
    const char *path = image_get_string(&cursor);
    reader->is_damaged |= cursor.has_failed;
    return path;
}

bool pack_has_variants(PackReader *reader, uint32_t module)
{
    ImageCursor cursor = record_at(reader, module);
    image_get_string(&cursor);
    return image_get_number(&cursor) > 1;
}

static PackModule read_module(PackReader *reader, uint32_t offset, uint32_t most_choices)
{
    ImageCursor cursor = record_at(reader, offset);
    PackModule module = {.path = image_get_string(&cursor)};
    for (uint64_t choices = image_get_number(&cursor);
         choices && !cursor.has_failed && module.choices.count < most_choices; choices--) {
        PackChoice choice = {.variant = (uint32_t)image_get_number(&cursor)};
        for (uint64_t count = image_get_number(&cursor); count && !cursor.has_failed; count--) {
            PackCondition condition = {image_get_string(&cursor), NULL};
            if (image_get_number(&cursor))
                condition.value = image_get_string(&cursor);
            VEC_PUSH(reader->arena, &choice.conditions, condition);
        }
        VEC_PUSH(reader->arena, &module.choices, choice);
    }
    reader->is_damaged |= cursor.has_failed;
    return reader->is_damaged ? (PackModule){.path = ""} : module;
}

PackModule pack_module(PackReader *reader, uint32_t module)
{
    return read_module(reader, module, UINT32_MAX);
}

PackChoice pack_first_choice(PackReader *reader, uint32_t module)
{
    PackModule first = read_module(reader, module, 1);
    return first.choices.count ? first.choices.items[0] : (PackChoice){0};
}

static uint64_t hash_choice(uint32_t module, const PackChoice *choice)
{
    uint64_t hash = module;
    for (uint32_t i = 0; i < choice->conditions.count; i++) {
        const PackCondition *condition = &choice->conditions.items[i];
        hash = hash_combine(hash_combine(hash, hash_of_string(condition->name)),
                            condition->value ? hash_of_string(condition->value) : 0);
    }
    return hash;
}

uint32_t pack_find_choice(PackReader *reader, uint32_t module, const PackChoice *wanted)
{
    return look_up(reader, KEY_OF_CHOICE, hash_choice(module, wanted));
}

PackVariant pack_variant(PackReader *reader, uint32_t offset)
{
    Bytes images = reader->pack->images;
    ImageCursor cursor = record_at(reader, offset);
    PackVariant variant = {.module = look_up(reader, KEY_OF_NUMBER, image_get_number(&cursor))};
    uint64_t start = image_get_number(&cursor);
    uint64_t size = image_get_number(&cursor);
    variant.imports = get_words(reader, cursor);
    reader->is_damaged |= start > images.size || size > images.size - start;
    VEC_FOR_EACH (import, &variant.imports)
        reader->is_damaged |= *import >= offset && *import != PACK_ELSEWHERE;
    if (reader->is_damaged)
        return (PackVariant){0};
    variant.image = (Bytes){images.data + start, size};
    return variant;
}

void pack_add_name(PackWriter *writer, PackIndex index, const char *name, uint32_t module)
{
    uint64_t key = hash_combine(index, hash_of_string(name));
    if (!map_get(&writer->name_numbers, key)) {
        VEC_PUSH(writer->arena, &writer->names, {.key = key});
        map_put(writer->arena, &writer->name_numbers, key, writer->names.count);
    }
    WordVec *modules = &writer->names.items[map_get(&writer->name_numbers, key) - 1].modules;
    for (uint32_t i = modules->count; i--;) {
        if (modules->items[i] == module)
            return;
    }
    VEC_PUSH(writer->arena, modules, module);
}

typedef struct Layout {
    Arena *arena;
    Text stream, record, images;
    WordVec variants, modules; // their offsets
    Map table, image_starts;
} Layout;

static uint32_t end_record(Layout *layout)
{
    uint32_t offset = layout->stream.count;
    image_put_bytes(&layout->stream, text_bytes(&layout->record));
    layout->record.count = 0;
    return offset;
}

static void put_offsets(Text *text, const WordVec *numbers, const WordVec *offsets)
{
    image_put_number(text, numbers->count);
    VEC_FOR_EACH (number, numbers)
        image_put_number(text,
                         offsets && *number != PACK_ELSEWHERE ? offsets->items[*number] : *number);
}

static void put_variant(Layout *layout, const PackVariant *variant)
{
    uint64_t address = (uintptr_t)variant->image.data;
    if (!map_get(&layout->image_starts, address)) {
        map_put(layout->arena, &layout->image_starts, address, layout->images.count + 1);
        text_append(&layout->images, variant->image.data, variant->image.size);
    }
    image_put_number(&layout->record, variant->module);
    image_put_number(&layout->record, map_get(&layout->image_starts, address) - 1);
    image_put_number(&layout->record, variant->image.size);
    put_offsets(&layout->record, &variant->imports, &layout->variants);
    VEC_PUSH(layout->arena, &layout->variants, end_record(layout));
}

static void put_module(Layout *layout, const PackModule *module)
{
    Text *record = &layout->record;
    image_put_string(record, module->path);
    image_put_number(record, module->choices.count);
    VEC_FOR_EACH (choice, &module->choices) {
        image_put_number(record, layout->variants.items[choice->variant]);
        image_put_number(record, choice->conditions.count);
        VEC_FOR_EACH (condition, &choice->conditions) {
            image_put_string(record, condition->name);
            image_put_number(record, condition->value != NULL);
            if (condition->value)
                image_put_string(record, condition->value);
        }
    }
    uint32_t offset = end_record(layout);
    map_put(layout->arena, &layout->table, hash_combine(KEY_OF_NUMBER, layout->modules.count),
            offset);
    VEC_PUSH(layout->arena, &layout->modules, offset);
    if (module->choices.count <= FEW_CHOICES)
        return;
    VEC_FOR_EACH (choice, &module->choices) {
        map_put(layout->arena, &layout->table,
                hash_combine(KEY_OF_CHOICE, hash_choice(offset, choice)),
                layout->variants.items[choice->variant]);
    }
}

static int compare_keys(const void *first, const void *second)
{
    return (*(const uint64_t *)first > *(const uint64_t *)second) -
           (*(const uint64_t *)first < *(const uint64_t *)second);
}

// Sorted, since the order of insertion decides the slots.
static void put_macros(Layout *layout, const Map *macros)
{
    uint64_t *keys = ARENA_ARRAY(layout->arena, uint64_t, macros->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < macros->capacity; i++) {
        if (macros->slots[i].value)
            keys[count++] = hash_combine(KEY_OF_MACRO, map_slot_key(&macros->slots[i]) - 1);
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < count; i++)
        map_put(layout->arena, &layout->table, keys[i], 1);
}

Bytes pack_write(PackWriter *writer)
{
    Arena *arena = writer->arena;
    Layout layout = {arena, {.arena = arena}, {.arena = arena}, {.arena = arena}};
    Text *stream = &layout.stream;
    end_record(&layout);
    map_put(arena, &layout.table, 2, 0); // keys are odd; this one keeps the table from being empty
    VEC_FOR_EACH (variant, &writer->variants)
        put_variant(&layout, variant);
    VEC_FOR_EACH (module, &writer->modules)
        put_module(&layout, module);
    VEC_FOR_EACH (name, &writer->names) {
        put_offsets(&layout.record, &name->modules, &layout.modules);
        map_put(arena, &layout.table, name->key, end_record(&layout));
    }
    put_macros(&layout, &writer->lacked_macros);
    ImageSections sections = {.table = stream->count, .table_capacity = layout.table.capacity};
    text_append(stream, layout.table.slots, layout.table.capacity * sizeof(MapSlot));
    sections.summary = sections.uses = stream->count;
    image_put_string(stream, "");
    image_put_number(stream, 0);
    put_offsets(stream, &layout.modules, NULL);

    Bytes directory = image_pack(arena, text_bytes(stream), sections, false);
    PackHeader header = {.directory_size = directory.size,
                         .file_size = sizeof header + directory.size + layout.images.count};
    memcpy(header.magic, magic, sizeof magic);
    Text file = {.arena = arena};
    text_append(&file, &header, sizeof header);
    text_append(&file, directory.data, directory.size);
    text_append(&file, layout.images.items, layout.images.count);
    return text_bytes(&file);
}
