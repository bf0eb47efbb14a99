// Describes the attributes, the semantic and the format of a declaration.
#include "emit/reflection/reflector.h"

#include "ir/print.h"

#include <ctype.h>
#include <string.h>

static void add_argument(Reflector *reflector, Id argument)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    if (ir_kind(pool, argument) == NODE_INTEGER)
        json_add_integer(json, NULL, ir_integer_value(pool, argument));
    else if (ir_kind(pool, argument) == NODE_FLOAT)
        json_add_float(json, NULL, ir_float_value(pool, argument));
    else if (ir_kind(pool, argument) == NODE_TEXT)
        json_add_string(json, NULL, ir_chars(pool, ir_operand(pool, argument, 1)));
    else
        json_add_string(json, NULL, ir_describe(pool, argument));
}

void reflect_user_attributes(Reflector *reflector, Id attributes)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    bool has_any = false;
    IR_FOR_EACH (attribute, ir_items(pool, attributes)) {
        if (!ir_node(pool, attribute)->aux)
            continue;
        if (!has_any)
            json_open(json, "userAttribs", '[');
        has_any = true;
        json_open(json, NULL, '{');
        json_add_string(json, "name", ir_chars(pool, ir_operand(pool, attribute, 0)));
        json_open_flat(json, "arguments", '[');
        IR_FOR_EACH (argument, ir_arguments(pool, attribute))
            add_argument(reflector, argument);
        json_close(json, ']');
        json_close(json, '}');
    }
    if (has_any)
        json_close(json, ']');
}

void reflect_semantic(Reflector *reflector, const IrVarying *varying)
{
    if (!varying || !varying->semantic)
        return;
    char *name =
        arena_string(&reflector->pool->arena, varying->semantic, strlen(varying->semantic));
    for (char *at = name; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    json_add_string(&reflector->json, "semanticName", name);
    if (varying->semantic_index)
        json_add_integer(&reflector->json, "semanticIndex", varying->semantic_index);
}

void reflect_format(Reflector *reflector, const IrField *field)
{
    Pool *pool = reflector->pool;
    Id type = ir_innermost_element(pool, field->type);
    if (ir_kind(pool, type) != TYPE_TEXTURE || ir_texture(pool, type).shape == SHAPE_SUBPASS)
        return;
    uint32_t format =
        ir_texture_format(pool, type, field->attributes, reflector->program->infers_formats);
    // SPIR-V has no number for this one.
    const char *stated = ir_stated_format(pool, field->attributes);
    if (format || strcmp(stated, "bgra8") == 0)
        json_add_string(&reflector->json, "format", format ? ir_format_name(format) : stated);
}
