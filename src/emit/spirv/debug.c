// Emits debug information: OpLine at level 1, and NonSemantic.Shader.DebugInfo.100 above it.
#include "emit/spirv/spirv.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG(name) NonSemanticShaderDebugInfo100##name
#define DECLARE(spirv, name, ...) instruction(spirv, SECTION_GLOBALS, DEBUG(name), IDS(__VA_ARGS__))
#define NOTE(spirv, name, ...) instruction(spirv, SECTION_CODE, DEBUG(name), IDS(__VA_ARGS__))

enum { DWARF_VERSION = 5, LANGUAGE_SLANG = 11, MAX_STRING_BYTES = 200000 };

static SpvId instruction(Spirv *spirv, Section section, uint32_t number, Ids operands)
{
    enum { HEAD = 4 };
    Debug *debug = &spirv->debug;
    if (!debug->set) {
        debug->void_type = spirv_type(spirv, 0);
        debug->set = spirv_import(spirv, "NonSemantic.Shader.DebugInfo.100");
    }
    SpvId id = spirv_new_id(spirv);
    spirv_put(spirv, section, SpvOpExtInst, IDS(debug->void_type, id, debug->set, number));
    WordVec *words = &spirv->sections[section];
    if (operands.count + HEAD >= UINT16_MAX)
        ir_fatal(spirv->pool, spirv->location, E_LIMIT,
                 "debug information cannot describe %u parts", operands.count);
    words->items[words->count - HEAD - 1] += operands.count << SpvWordCountShift;
    VEC_RESERVE(spirv->arena, words, operands.count);
    IR_FOR_EACH (word, operands)
        words->items[words->count++] = word;
    return id;
}

static SpvId string_of(Spirv *spirv, Id string)
{
    return spirv_constant(spirv,
                          ir_text(spirv->pool, string ? string : ir_c_string(spirv->pool, "")));
}

// As much of the text as one instruction holds, in whole characters.
static const char *take_text(Spirv *spirv, Bytes *text)
{
    size_t size = text->size < MAX_STRING_BYTES ? text->size : MAX_STRING_BYTES;
    for (int i = 0; i < 3 && size < text->size && (text->data[size] & 0xC0) == 0x80; i++)
        size--;
    const char *taken = arena_string(spirv->arena, text->data, size);
    *text = (Bytes){text->data + size, text->size - size};
    return taken;
}

static SpvId take_string(Spirv *spirv, Bytes *text)
{
    SpvId id = spirv_new_id(spirv);
    spirv_put_string(spirv, SECTION_STRINGS, SpvOpString, IDS(id), take_text(spirv, text),
                     (Ids){0});
    return id;
}

static Bytes text_of(const Spirv *spirv, Id file)
{
    const SpirvOptions *options = spirv->options;
    return file && options->read_source
               ? options->read_source(options->source_context, ir_chars(spirv->pool, file))
               : (Bytes){0};
}

// Older SPIRV-Tools refuse Slang as the language.
static void include_source(Spirv *spirv, Id file)
{
    Bytes text = spirv_is_first(spirv, IDS(SpvOpSource, file)) ? text_of(spirv, file) : (Bytes){0};
    if (text.size)
        spirv_put_string(spirv, SECTION_STRINGS, SpvOpSource,
                         IDS(SpvSourceLanguageUnknown, 1, string_of(spirv, file)),
                         take_text(spirv, &text), (Ids){0});
    while (text.size)
        spirv_put_string(spirv, SECTION_STRINGS, SpvOpSourceContinued, (Ids){0},
                         take_text(spirv, &text), (Ids){0});
}

static SpvId source_of(Spirv *spirv, Id file)
{
    SpvId id = map_get(&spirv->debug.sources, map_pair(1, file));
    if (id)
        return id;
    Bytes text = text_of(spirv, file);
    SpvId name = string_of(spirv, file);
    id = text.size ? DECLARE(spirv, DebugSource, name, take_string(spirv, &text))
                   : DECLARE(spirv, DebugSource, name);
    while (text.size)
        DECLARE(spirv, DebugSourceContinued, take_string(spirv, &text));
    map_put(spirv->arena, &spirv->debug.sources, map_pair(1, file), id);
    return id;
}

static Location location_of(const Pool *pool, Id id)
{
    const IrFunction *function = ir_function(pool, id);
    return function->source ? ir_decl_of(pool, function->source)->location
                            : ir_body(pool, function->body).locations[0];
}

static Location main_location(const Spirv *spirv)
{
    return location_of(spirv->pool, spirv->program->entry_points.items[0].function);
}

static SpvId unit_of(Spirv *spirv)
{
    if (!spirv->debug.unit) {
        SpvId source = source_of(spirv, main_location(spirv).file);
        spirv->debug.unit =
            DECLARE(spirv, DebugCompilationUnit, spirv_uint(spirv, DEBUG(Version)),
                    spirv_uint(spirv, DWARF_VERSION), source, spirv_uint(spirv, LANGUAGE_SLANG));
    }
    return spirv->debug.unit;
}

static SpvId debug_type(Spirv *spirv, Id type);

static SpvId size_in_bits(Spirv *spirv, Id type)
{
    return spirv_uint(
        spirv, ir_extent(&spirv->program->layouts, type, (IrPacking){RULE_SCALAR, true}).size * 8);
}

// A record, or with no members, an opaque type.
static SpvId composite_type(Spirv *spirv, Id type)
{
    Pool *pool = spirv->pool;
    bool is_record = ir_kind(pool, type) == TYPE_RECORD;
    Id declared = is_record ? ir_record(pool, type)->source : 0;
    Location place = ir_kind(pool, declared) == TYPE_STRUCT &&
                             ir_decl_of(pool, declared)->module != MODULE_BUILTIN
                         ? ir_decl_of(pool, declared)->location
                         : (Location){.file = main_location(spirv).file};
    SpvId source = source_of(spirv, place.file);
    SpvId line = spirv_uint(spirv, place.line);
    SpvId zero = spirv_uint(spirv, 0);
    SpvId name =
        string_of(spirv, is_record ? ir_record(pool, type)->name : ir_decl_of(pool, type)->name);
    WordVec words = {0};
    IR_FOR_EACH (word, IDS(name, spirv_uint(spirv, DEBUG(Structure)), source, line, zero,
                           unit_of(spirv), name, size_in_bits(spirv, type), zero))
        VEC_PUSH(spirv->arena, &words, word);
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        const IrField *field = ir_record_field(pool, type, i);
        uint32_t offset = ir_record_layout(&spirv->program->layouts, type, RULE_SCALAR).offsets[i];
        VEC_PUSH(spirv->arena, &words,
                 DECLARE(spirv, DebugTypeMember, string_of(spirv, field->name),
                         debug_type(spirv, field->type), source, line, zero,
                         spirv_uint(spirv, offset * 8), size_in_bits(spirv, field->type), zero));
    }
    return instruction(spirv, SECTION_GLOBALS, DEBUG(DebugTypeComposite), IDS_OF(words));
}

static SpvId declare_type(Spirv *spirv, Id type)
{
    Pool *pool = spirv->pool;
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_ADDRESS || kind == TYPE_ATOMIC || kind == TYPE_CONSTANT_BUFFER ||
        spirv_is_single_vector(pool, type))
        return debug_type(spirv, ir_pointee(pool, type));
    if (kind >= TYPE_VECTOR && kind <= TYPE_ARRAY) {
        SpvId element = debug_type(spirv, ir_element_type(pool, type, 0));
        int64_t length = ir_element_count(pool, type);
        SpvId count = spirv_uint(spirv, length < 0 ? 0 : (uint32_t)length);
        if (kind == TYPE_VECTOR)
            return DECLARE(spirv, DebugTypeVector, element, count);
        return spirv_is_native_matrix(pool, type)
                   ? DECLARE(spirv, DebugTypeMatrix, element, count,
                             spirv_constant(spirv, ir_bool(pool, true)))
                   : DECLARE(spirv, DebugTypeArray, element, count);
    }
    if (!ir_kind_is_scalar(kind) && kind != TYPE_POINTER)
        return composite_type(spirv, type);
    uint32_t encoding = ir_kind_is_signed(kind) ? DEBUG(Signed) : DEBUG(Unsigned);
    if (kind == TYPE_BOOL || ir_kind_is_float(kind))
        encoding = kind == TYPE_BOOL ? DEBUG(Boolean) : DEBUG(Float);
    return DECLARE(spirv, DebugTypeBasic, string_of(spirv, ir_decl_of(pool, type)->name),
                   spirv_uint(spirv, ir_scalar_bits(kind)), spirv_uint(spirv, encoding),
                   spirv_uint(spirv, 0));
}

static SpvId debug_type(Spirv *spirv, Id type)
{
    SpvId id = map_get(&spirv->debug.types, type);
    if (!id) {
        id = declare_type(spirv, type);
        map_put(spirv->arena, &spirv->debug.types, type, id);
    }
    return id;
}

void spirv_debug_function(Spirv *spirv, uint32_t parameter_count)
{
    Pool *pool = spirv->pool;
    if (spirv->options->debug_level < 2)
        return;
    const IrFunction *function = ir_function(pool, spirv->function);
    SpvId zero = spirv_uint(spirv, 0);
    WordVec signature = {0};
    VEC_PUSH(spirv->arena, &signature, zero);
    VEC_PUSH(spirv->arena, &signature,
             ir_kind(pool, function->result) == TYPE_VOID ? spirv_type(spirv, 0)
                                                          : debug_type(spirv, function->result));
    for (uint32_t i = 0; i < parameter_count; i++)
        VEC_PUSH(spirv->arena, &signature, debug_type(spirv, spirv->body.instructions[i].type));
    SpvId type = instruction(spirv, SECTION_GLOBALS, DEBUG(DebugTypeFunction), IDS_OF(signature));
    Location place = location_of(pool, spirv->function);
    SpvId name = string_of(spirv, function->name);
    SpvId line = spirv_uint(spirv, place.line);
    spirv->debug.function =
        DECLARE(spirv, DebugFunction, name, type, source_of(spirv, place.file), line,
                spirv_uint(spirv, place.column), unit_of(spirv), name, zero, line);
    spirv->debug.variables = (Map){0};
    map_put(spirv->arena, &spirv->debug.functions, spirv->function, spirv->debug.function);
    NOTE(spirv, DebugFunctionDefinition, spirv->debug.function,
         spirv_function_id(spirv, spirv->function));
}

void spirv_debug_line(Spirv *spirv)
{
    Debug *debug = &spirv->debug;
    Location place = spirv->location;
    bool is_new_block = debug->label != spirv->label;
    bool is_full = spirv->options->debug_level >= 2;
    debug->label = spirv->label;
    if (is_new_block && is_full)
        NOTE(spirv, DebugScope, debug->function);
    if (!place.file ||
        (!is_new_block && place.file == debug->location.file && place.line == debug->location.line))
        return;
    debug->location = place;
    if (!is_full) {
        if (spirv->options->includes_source)
            include_source(spirv, place.file);
        SPIRV_PUT(spirv, SECTION_CODE, SpvOpLine, string_of(spirv, place.file), place.line,
                  place.column);
        return;
    }
    SpvId line = spirv_uint(spirv, place.line);
    SpvId column = spirv_uint(spirv, place.column);
    NOTE(spirv, DebugLine, source_of(spirv, place.file), line, line, column, column);
}

void spirv_debug_value(Spirv *spirv, Ids operands)
{
    Pool *pool = spirv->pool;
    const Value *at = operands.items;
    if (spirv->options->debug_level < 2 || !spirv_type_of(spirv, at[0]))
        return;
    Id type = spirv_type_of(spirv, at[0]);
    Id key = ir_list(pool, IDS(type, at[1], at[2], at[3]));
    SpvId variable = map_get(&spirv->debug.variables, key);
    if (!variable) {
        variable = DECLARE(spirv, DebugLocalVariable, spirv_constant(spirv, at[1]),
                           debug_type(spirv, type), source_of(spirv, spirv->location.file),
                           spirv_uint(spirv, (uint32_t)ir_integer_value(pool, at[2])),
                           spirv_uint(spirv, (uint32_t)ir_integer_value(pool, at[3])),
                           spirv->debug.function, spirv_uint(spirv, 0));
        map_put(spirv->arena, &spirv->debug.variables, key, variable);
    }
    if (!spirv->debug.expression)
        spirv->debug.expression =
            instruction(spirv, SECTION_GLOBALS, DEBUG(DebugExpression), (Ids){0});
    Emitted value = spirv_emitted(spirv, at[0]);
    if (!value.is_pointer)
        NOTE(spirv, DebugValue, variable, value.id, spirv->debug.expression);
}

void spirv_debug_program(Spirv *spirv)
{
    Pool *pool = spirv->pool;
    if (spirv->options->debug_level < 2 || !spirv->program->entry_points.count)
        return;
    Map seen = {0};
    WordVec variables = {0};
    VEC_FOR_EACH (entry_point, &spirv->program->entry_points) {
        ir_collect_reached(pool, entry_point->function, &seen, &(WordVec){0}, &variables);
        DECLARE(spirv, DebugEntryPoint, map_get(&spirv->debug.functions, entry_point->function),
                unit_of(spirv), string_of(spirv, ir_c_string(pool, "shc")), string_of(spirv, 0));
    }
    SpvId zero = spirv_uint(spirv, 0);
    VEC_FOR_EACH (id, &variables) {
        const IrVariable *variable = ir_variable(pool, *id);
        if (!variable->name || variable->storage == STORAGE_SPECIALIZATION || ir_is_heap(variable))
            continue;
        SpvId name = string_of(spirv, variable->name);
        DECLARE(spirv, DebugGlobalVariable, name, debug_type(spirv, variable->type),
                source_of(spirv, main_location(spirv).file), zero, zero, unit_of(spirv), name,
                spirv_global(spirv, *id).id, zero);
    }
}
