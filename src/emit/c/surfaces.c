// Reads and writes CUDA's surface objects. They convert nothing, so a `[format]` is converted here.
#include "emit/c/printer.h"

#include <stdlib.h>
#include <string.h>

// A texture's `format` is 1 + SPIR-V's number, so that 0 is for one whose origin is not known.
enum { UNKNOWN_ORIGIN = 0, MIXED_FORMATS = 256 };

typedef struct Storage {
    Id type; // a vector
    bool is_normalized;
} Storage;

static Storage storage_of(Printer *printer, Id texture, uint32_t format)
{
    Pool *pool = printer->pool;
    Id element = ir_texture(pool, texture).element;
    int64_t count = ir_kind(pool, element) == TYPE_VECTOR ? ir_element_count(pool, element) : 1;
    if (!format)
        return (Storage){
            ir_vector_type(pool, ir_scalar_of(pool, element), count == 3 ? 4 : (uint32_t)count)};
    const char *name = ir_format_name(format);
    count = (int64_t)strspn(name, "rgba");
    char *suffix;
    uint32_t bits = (uint32_t)strtoul(name + count, &suffix, 10);
    if (bits % 8)
        return (Storage){0};
    NodeKind scalar = ir_kind(pool, c_unsigned_type(printer, bits));
    if (suffix[0] == 'f')
        scalar = bits == 16 ? TYPE_HALF : TYPE_FLOAT;
    else if (suffix[0] == 'i' || suffix[0] == '_')
        scalar -= TYPE_UINT8 - TYPE_INT8;
    return (Storage){ir_vector_type(pool, c_basic_type(printer, scalar), (uint32_t)count),
                     !suffix[0] || suffix[0] == '_'};
}

static bool is_same_storage(Storage one, Storage other)
{
    return one.type == other.type && one.is_normalized == other.is_normalized;
}

static bool is_surface(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_TEXTURE && ir_texture(pool, type).access != ACCESS_READ;
}

uint8_t c_field_format(Printer *printer, const IrField *field)
{
    Pool *pool = printer->pool;
    Id type = ir_innermost_element(pool, field->type);
    return is_surface(pool, type)
               ? (uint8_t)(1 + ir_texture_format(pool, type, field->attributes, false))
               : UNKNOWN_ORIGIN;
}

static void note_formats(Printer *printer, const IrField *field, Map *seen)
{
    Pool *pool = printer->pool;
    Id type = ir_innermost_element(pool, field->type);
    NodeKind kind = ir_kind(pool, type);
    uint32_t format = c_field_format(printer, field);
    if (format) {
        uint32_t *common = map_place(printer->arena, &printer->surface_formats, type);
        bool agrees = !*common || (*common != MIXED_FORMATS &&
                                   is_same_storage(storage_of(printer, type, *common - 1),
                                                   storage_of(printer, type, format - 1)));
        *common = agrees ? format : MIXED_FORMATS;
    } else if (kind == TYPE_POINTER || kind == TYPE_BUFFER || kind == TYPE_CONSTANT_BUFFER ||
               kind == TYPE_PARAMETER_BLOCK) {
        note_formats(printer, &(IrField){.type = ir_pointee(pool, type)}, seen);
    } else if (kind == TYPE_RECORD && !map_get(seen, type)) {
        map_put(printer->arena, seen, type, 1);
        ir_descend(pool, printer->location);
        for (uint32_t i = 0; i < ir_element_count(pool, type); i++)
            note_formats(printer, ir_record_field(pool, type, i), seen);
        ir_ascend(pool);
    }
}

// A texture that was passed or chosen has the format that all parameters of its type agree on.
static uint32_t common_format(Printer *printer, Id type)
{
    Pool *pool = printer->pool;
    Map seen = {0};
    bool is_noted = printer->surface_formats.count;
    for (uint32_t i = 0; !is_noted && i < printer->program->parameters.count; i++)
        note_formats(printer, &printer->program->parameters.items[i].field, &seen);
    uint32_t format = map_get(&printer->surface_formats, type);
    if (format == MIXED_FORMATS)
        c_unsupported(printer, "choosing among textures of one type with different [format]s, or "
                               "passing one to a function that is not [ForceInline],");
    return format ? format - 1 : ir_texture(pool, type).format;
}

static Storage storage_for(Printer *printer, CValue surface)
{
    Storage storage =
        storage_of(printer, surface.type,
                   surface.format ? surface.format - 1u : common_format(printer, surface.type));
    if (!storage.type || c_extent(printer, storage.type).size > 16)
        c_unsupported(printer, "a writable texture of this format");
    return storage;
}

// The same bits in a type that CUDA's functions take.
static Id transferred_type(Printer *printer, Id type)
{
    Pool *pool = printer->pool;
    return ir_with_scalar(pool, type,
                          c_unsigned_type(printer, ir_scalar_bits(ir_scalar_kind(pool, type))));
}

// CUDA's name for the shape, as in `surf2DLayered`.
static const char *function_stem(Printer *printer, CValue surface)
{
    IrTexture texture = ir_texture(printer->pool, surface.type);
    if (texture.shape == SHAPE_CUBE)
        c_unsupported(printer, "a writable cube texture");
    return c_text(printer, "surf%uD%s",
                  texture.shape == SHAPE_BUFFER ? 1 : (uint32_t)texture.shape + 1,
                  texture.is_array ? "Layered" : "");
}

// The first coordinate counts bytes.
static const char *arguments_for(Printer *printer, CValue surface, CValue place, Id stored)
{
    Pool *pool = printer->pool;
    uint32_t count =
        ir_kind(pool, place.type) == TYPE_VECTOR ? (uint32_t)ir_element_count(pool, place.type) : 1;
    place = c_stable(
        printer,
        c_resize(printer, ir_vector_type(pool, c_basic_type(printer, TYPE_UINT32), count), place));
    const char *list = c_text(printer, "%v, %v * %u", surface, c_element(printer, place, 0),
                              c_extent(printer, stored).size);
    for (uint32_t i = 1; i < count; i++)
        list = c_text(printer, "%s, %v", list, c_element(printer, place, i));
    return c_text(printer, "%s, cudaBoundaryModeZero", list);
}

CValue c_read_surface(Printer *printer, Id result, CValue surface, CValue place)
{
    Pool *pool = printer->pool;
    Storage storage = storage_for(printer, surface);
    Id bits = transferred_type(printer, storage.type);
    const char *arguments = arguments_for(printer, surface, place, storage.type);
    CValue texel = c_bit_cast(printer, storage.type,
                              c_postfix(printer, bits, "%sread<%t>(%s)",
                                        function_stem(printer, surface), bits, arguments));
    if (storage.is_normalized)
        texel = c_normalize(
            printer, ir_with_scalar(pool, storage.type, c_basic_type(printer, TYPE_FLOAT)), texel);
    texel = c_copy(printer, c_resize(printer, result, texel));
    if (ir_element_count(pool, storage.type) < 4)
        c_line(printer, "%v.w = 1;", texel);
    return texel;
}

void c_write_surface(Printer *printer, CValue surface, CValue place, CValue texel)
{
    Storage storage = storage_for(printer, surface);
    Id singles = ir_with_scalar(printer->pool, storage.type, c_basic_type(printer, TYPE_FLOAT));
    texel = storage.is_normalized
                ? c_normalize(printer, storage.type, c_resize(printer, singles, texel))
                : c_resize(printer, storage.type, texel);
    const char *arguments = arguments_for(printer, surface, place, storage.type);
    c_line(printer, "%swrite(%v, %s);", function_stem(printer, surface),
           c_bit_cast(printer, transferred_type(printer, storage.type), texel), arguments);
}
