// Tells SPIRV-Cross what slangc's users expect of each language, and checks what comes back.
#include "emit/cross/handles.h"
#include "emit/cross/library.h"
#include "emit/cross/names.h"
#include "emit/cross/repairs.h"

#include <string.h>

enum { FIRST_WITH_16_BITS = 62 };

static const char *language_name(IrTarget language)
{
    if (language == IR_TARGET_GLSL)
        return "GLSL";
    return language == IR_TARGET_HLSL ? "HLSL" : "Metal";
}

static Location location_of(const Pool *pool, const IrEntryPoint *entry_point)
{
    IrBody body = ir_body(pool, ir_function(pool, entry_point->function)->body);
    return body.locations[body.count - 1];
}

static void check_program(const IrProgram *program, IrTarget language)
{
    Pool *pool = program->pool;
    if (!program->entry_points.count)
        ir_fatal(pool, (Location){0}, E_NO_ENTRY_POINT, "%s output needs an entry point",
                 language_name(language));
    if (language == IR_TARGET_GLSL && program->entry_points.count > 1)
        ir_fatal(pool, (Location){0}, E_BAD_OPTION,
                 "a GLSL file holds one entry point; name one with -entry, or give each -entry its "
                 "own -o");
    VEC_FOR_EACH (entry_point, &program->entry_points) {
        IrStage stage = entry_point->stage;
        if (language != IR_TARGET_GLSL && stage != STAGE_VERTEX && stage != STAGE_FRAGMENT &&
            stage != STAGE_COMPUTE)
            ir_fatal(pool, location_of(pool, entry_point), E_UNSUPPORTED,
                     "the stage '%s' is not implemented for %s; vertex, fragment and compute are",
                     ir_stage_name(stage), language_name(language));
    }
}

// Whether C's layout puts any field elsewhere than the scalar one does.
static bool has_moved_fields(IrLayouts *layouts, Id type, Map *seen)
{
    Pool *pool = layouts->pool;
    type = ir_innermost_element(pool, type);
    if (ir_kind(pool, type) != TYPE_RECORD || (*map_place(&pool->arena, seen, type))++)
        return false;
    const uint32_t *in_c = ir_record_layout(layouts, type, RULE_C).offsets;
    const uint32_t *scalar = ir_record_layout(layouts, type, RULE_SCALAR).offsets;
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        if (in_c[i] != scalar[i] || has_moved_fields(layouts, ir_element_type(pool, type, i), seen))
            return true;
    }
    return false;
}

// GLSL's scalar layout would lose the padding at the end of a struct.
static void check_c_layouts(IrProgram *program)
{
    Pool *pool = program->pool;
    Map seen = {0};
    VEC_FOR_EACH (descriptor, &program->descriptors) {
        const IrVariable *variable = ir_variable(pool, *descriptor);
        Id buffer = ir_innermost_element(pool, ir_pointee(pool, variable->type));
        if (ir_kind(pool, buffer) != TYPE_BUFFER && ir_kind(pool, buffer) != TYPE_CONSTANT_BUFFER)
            continue;
        IrPacking packing = ir_buffer_packing(&program->layouts, buffer,
                                              variable->storage == STORAGE_PUSH_CONSTANT);
        Id contents = ir_arguments(pool, buffer).items[0];
        if (packing.rule == RULE_C && has_moved_fields(&program->layouts, contents, &seen))
            ir_fatal(pool, location_of(pool, program->entry_points.items), E_UNSUPPORTED,
                     "GLSL cannot lay out '%s' as C does", ir_chars(pool, variable->name));
    }
}

// SPIRV-Cross finds a descriptor's register by its binding, so each needs its own: its position.
// Returns the descriptors as they were.
static const IrVariable *number_descriptors(const IrProgram *program, IrTarget language)
{
    IrVariable *declared =
        ARENA_ARRAY(&program->pool->arena, IrVariable, program->descriptors.count + 1);
    for (uint32_t i = 0; i < program->descriptors.count; i++) {
        IrVariable *variable = ir_variable(program->pool, program->descriptors.items[i]);
        declared[i] = *variable;
        if (language == IR_TARGET_HLSL) // which has no push constants
            variable->storage = STORAGE_DESCRIPTOR;
        if (language != IR_TARGET_GLSL && variable->storage == STORAGE_DESCRIPTOR) {
            variable->set = 0;
            variable->binding = (int32_t)i;
        }
    }
    return declared;
}

static void add_bindings(const IrProgram *program, const IrRegisters *registers, CrossJob *job)
{
    Pool *pool = program->pool;
    const IrEntryPoint *entry_point = program->entry_points.items;
    SpvExecutionModel model = SpvExecutionModelGLCompute;
    if (entry_point->stage != STAGE_COMPUTE)
        model = entry_point->stage == STAGE_VERTEX ? SpvExecutionModelVertex
                                                   : SpvExecutionModelFragment;
    Map reached = {0};
    ir_collect_reached(pool, entry_point->function, &reached, &(WordVec){0}, &(WordVec){0});
    for (uint32_t i = 0; i < registers->count; i++) {
        const IrRegister *place = &registers->items[i];
        bool is_pushed = ir_variable(pool, place->variable)->storage != STORAGE_DESCRIPTOR;
        if (is_pushed && !map_get(&reached, place->variable))
            continue;
        unsigned set = is_pushed ? SPVC_MSL_PUSH_CONSTANT_DESC_SET : 0;
        unsigned binding = is_pushed ? SPVC_MSL_PUSH_CONSTANT_BINDING : i;
        spvc_hlsl_resource_binding_mapping own = {(unsigned)place->space, (unsigned)place->index};
        spvc_hlsl_resource_binding_mapping sampler = {
            own.register_space,
            (unsigned)(place->sampler == IR_UNSET ? place->index : place->sampler)};
        if (job->backend == SPVC_BACKEND_HLSL)
            VEC_PUSH(&pool->arena, &job->hlsl_bindings,
                     {model, set, binding, own, own, own, sampler});
        else
            VEC_PUSH(&pool->arena, &job->metal_bindings,
                     {model, set, binding, own.register_binding, own.register_binding,
                      sampler.register_binding});
    }
}

// An input layout finds a vertex shader's inputs by their semantics.
static void add_semantics(Pool *pool, const IrVarying *input, const Map *reached, CrossJob *job)
{
    for (uint32_t i = 0; input->parts && i < ir_element_count(pool, input->field.type); i++)
        add_semantics(pool, &input->parts[i], reached, job);
    if (input->parts || !input->location_count || !input->semantic ||
        !map_get(reached, input->variable))
        return;
    for (int32_t i = 0; i < input->location_count; i++)
        VEC_PUSH(&pool->arena, &job->semantics,
                 {(unsigned)(ir_variable(pool, input->variable)->location + i),
                  string_format(&pool->arena, "%s%d", input->semantic, input->semantic_index + i)});
}

static void describe_hlsl(const IrProgram *program, const CrossOptions *options, CrossJob *job)
{
    Pool *pool = program->pool;
    const IrEntryPoint *entry_point = program->entry_points.items;
    job->backend = SPVC_BACKEND_HLSL;
    const CrossSetting settings[] = {
        {SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, options->version},
        {SPVC_COMPILER_OPTION_HLSL_ENABLE_16BIT_TYPES, options->version >= FIRST_WITH_16_BITS},
        {SPVC_COMPILER_OPTION_HLSL_POINT_SIZE_COMPAT, true},
        {SPVC_COMPILER_OPTION_HLSL_FLATTEN_MATRIX_VERTEX_INPUT_SEMANTICS, true}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        VEC_PUSH(&pool->arena, &job->settings, settings[i]);
    add_bindings(program, &options->registers, job);
    Map reached = {0};
    ir_collect_reached(pool, entry_point->function, &reached, &(WordVec){0}, &(WordVec){0});
    VEC_FOR_EACH (parameter, &program->parameters) {
        if (parameter->input && entry_point->stage == STAGE_VERTEX)
            add_semantics(pool, parameter->input, &reached, job);
    }
}

static CrossJob describe(const IrProgram *program, const CrossRepairs *repairs,
                         const CrossOptions *options)
{
    Arena *arena = &program->pool->arena;
    CrossJob job = {SPVC_BACKEND_GLSL, repairs->spirv, repairs->extensions};
    // To nest expressions, it would move a load into a loop that changes the memory, and a wave
    // operation into one arm of `?:`. It would also take time with the square of their length.
    VEC_PUSH(arena, &job.settings, {SPVC_COMPILER_OPTION_FORCE_TEMPORARY, true});
    if (options->language == IR_TARGET_HLSL) {
        describe_hlsl(program, options, &job);
    } else if (options->language == IR_TARGET_GLSL) {
        VEC_PUSH(arena, &job.settings, {SPVC_COMPILER_OPTION_GLSL_VERSION, options->version});
        VEC_PUSH(arena, &job.settings, {SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, true});
    } else {
        job.backend = SPVC_BACKEND_MSL;
        VEC_PUSH(arena, &job.settings, {SPVC_COMPILER_OPTION_MSL_VERSION, options->version});
        VEC_PUSH(arena, &job.settings, {SPVC_COMPILER_OPTION_MSL_TEXTURE_BUFFER_NATIVE, true});
        add_bindings(program, &options->registers, &job);
    }
    return job;
}

// The first match that is not inside a string, or null.
static const char *find_in_code(const char *text, const char *mark)
{
    const char *at = strstr(text, mark);
    while (at && memchr(at, '"', strcspn(at, "\n")))
        at = strstr(at + 1, mark);
    return at;
}

static const char *replace_in_code(Arena *arena, const char *text, const char *old, const char *new)
{
    Text result = {.arena = arena};
    for (const char *at; (at = find_in_code(text, old)); text = at + strlen(old))
        text_add(&result, string_format(arena, "%.*s%s", (int)(at - text), text, new));
    text_add(&result, text);
    return text_string(&result);
}

// Adds what older versions of SPIRV-Cross do not know.
static const char *complete_glsl(Arena *arena, const char *text, const CrossRepairs *repairs)
{
    text = replace_in_code(arena, text, "gl_BuiltIn_5352", "gl_GeometryIndexEXT");
    return repairs->reconverges ? replace_in_code(arena, text, "\nvoid main()\n",
                                                  "\nvoid main() [[maximally_reconverges]]\n")
                                : text;
}

// SPIRV-Cross gives vectors of 64-bit integers their names in GLSL.
static const char *complete_hlsl(Arena *arena, const char *text)
{
    for (int i = 0; i < 6; i++) {
        int count = 2 + i / 2;
        const char *name = string_format(arena, "%c64vec%d", i % 2 ? 'u' : 'i', count);
        if (find_in_code(text, name))
            text = string_format(arena, "typedef vector<%sint64_t, %d> %s;\n%s", i % 2 ? "u" : "",
                                 count, name, text);
    }
    return text;
}

// What SPIRV-Cross writes, and reports no error for, where it does not know the SPIR-V.
static const char *find_gap(Arena *arena, const char *text)
{
    static const char *const marks[] = {"// unimplemented ", "gl_BuiltIn_", "unknown_type", "???"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *at = find_in_code(text, marks[i]);
        if (at)
            return string_format(arena, "it leaves a gap, '%.*s'", (int)strcspn(at, ";\n"), at);
    }
    return NULL;
}

// As in slangc, the version is raised if the code needs more.
static const char *translate(const IrProgram *part, Bytes spirv, CrossOptions options)
{
    static const uint32_t latest[] = {
        [IR_TARGET_GLSL] = 460, [IR_TARGET_HLSL] = 66, [IR_TARGET_METAL] = 30000};
    Pool *pool = part->pool;
    CrossRepairs repairs = cross_repair(&pool->arena, spirv, options.language);
    if (options.language == IR_TARGET_HLSL && options.version < FIRST_WITH_16_BITS &&
        repairs.has_16_bit_types)
        options.version = FIRST_WITH_16_BITS;
    const char *text = repairs.fault;
    CrossJob job = describe(part, &repairs, &options);
    bool succeeded = !repairs.fault && cross_run(pool, &job, &text);
    if (!succeeded && !repairs.fault && options.version < latest[options.language]) {
        options.version = latest[options.language];
        job = describe(part, &repairs, &options);
        succeeded = cross_run(pool, &job, &text);
    }
    if (succeeded)
        text = cross_inline_handles(&pool->arena, repairs.spirv, text, options.language);
    if (succeeded && options.language == IR_TARGET_GLSL)
        text = complete_glsl(&pool->arena, text, &repairs);
    if (succeeded && options.language == IR_TARGET_HLSL)
        text = complete_hlsl(&pool->arena, text);
    const char *fault = succeeded ? find_gap(&pool->arena, text) : text;
    if (fault)
        ir_fatal(pool, location_of(pool, part->entry_points.items), E_UNSUPPORTED,
                 "SPIRV-Cross cannot write this in %s: %s", language_name(options.language), fault);
    return text;
}

// Metal takes these once in a file, and they cannot be renamed.
static void check_repeats(const IrProgram *part, const char *earlier, const char *text)
{
    static const char *const marks[] = {"function_constant(", "inline T sign("};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (strstr(earlier, marks[i]) && strstr(text, marks[i]))
            ir_fatal(part->pool, location_of(part->pool, part->entry_points.items), E_UNSUPPORTED,
                     "two entry points with '%s...)' in one Metal file are not implemented; give "
                     "each -entry its own -o",
                     marks[i]);
    }
}

Bytes cross_emit(IrProgram *program, const CrossOptions *options)
{
    Pool *pool = program->pool;
    IrTarget language = options->language;
    check_program(program, language);
    if (language == IR_TARGET_GLSL)
        check_c_layouts(program);
    const IrVariable *declared = number_descriptors(program, language);
    Text file = {.arena = &pool->arena};
    for (uint32_t i = 0; i < program->entry_points.count; i++) {
        IrEntryPoint sole = program->entry_points.items[i];
        sole.name = ir_c_string(pool, "main");
        IrProgram part = *program;
        part.entry_points = (__typeof__(part.entry_points)){&sole, 1, 1};
        Bytes spirv =
            cross_number_names(&pool->arena, emit_spirv(&part, &options->spirv, &pool->arena), i);
        const char *text = translate(&part, spirv, *options);
        check_repeats(&part, text_string(&file), text);
        if (language == IR_TARGET_GLSL)
            text_add(&file, text);
        else
            cross_append_part(&file, text, language,
                              ir_chars(pool, ir_function(pool, sole.function)->name), i);
    }
    for (uint32_t i = 0; i < program->descriptors.count; i++)
        *ir_variable(pool, program->descriptors.items[i]) = declared[i];
    return text_bytes(&file);
}
