// Reads and writes CUDA's surface objects. They convert nothing, so a `[format]` is converted here.
#include "emit/c/printer.h"

#include <stdlib.h>
#include <string.h>

// A texture's `format` is 1 + SPIR-V's number, so that 0 is for one whose origin is not known.
enum { UNKNOWN_ORIGIN = 0 };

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

uint8_t c_note_format(Printer *printer, const IrField *field)
{
    Pool *pool = printer->pool;
    Id type = ir_innermost_element(pool, field->type);
    if (ir_kind(pool, type) != TYPE_TEXTURE || ir_texture(pool, type).access == ACCESS_READ)
        return UNKNOWN_ORIGIN;
    uint32_t format = ir_texture_format(pool, type, field->attributes, false);
    if (storage_of(printer, type, format).type !=
        storage_of(printer, type, ir_texture(pool, type).format).type)
        map_put(printer->arena, &printer->converted_surfaces, type, 1);
    return (uint8_t)(1 + format);
}

void c_check_surfaces(Printer *printer)
{
    VEC_FOR_EACH (use, &printer->untraced_surfaces) {
        printer->location = use->location;
        if (map_get(&printer->converted_surfaces, use->type))
            c_unsupported(printer,
                          "choosing a texture with a [format] at run time, or passing it to a "
                          "function that is not [ForceInline],");
    }
}

static Storage storage_for(Printer *printer, CValue surface)
{
    if (surface.format == UNKNOWN_ORIGIN)
        VEC_PUSH(printer->arena, &printer->untraced_surfaces, {surface.type, printer->location});
    Storage storage = storage_of(printer, surface.type,
                                 surface.format ? surface.format - 1u
                                                : ir_texture(printer->pool, surface.type).format);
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
