// Prints a program as one file of C, C++ or CUDA, which needs no header of shc's or of Slang's.
#include "emit/c/printer.h"

static uint32_t root_count(const IrProgram *program)
{
    return program->entry_points.count + program->exports.count;
}

static const IrEntryPoint *root_at(const IrProgram *program, uint32_t index)
{
    uint32_t count = program->entry_points.count;
    return index < count ? &program->entry_points.items[index]
                         : &program->exports.items[index - count];
}

static WordVec reached_functions(IrProgram *program)
{
    Map seen = {0};
    WordVec functions = {0};
    for (uint32_t i = 0; i < root_count(program); i++)
        ir_collect_reached(program->pool, root_at(program, i)->function, &seen, &functions,
                           &(WordVec){0});
    return functions;
}

bool c_has_target_text(IrProgram *program)
{
    Pool *pool = program->pool;
    WordVec functions = reached_functions(program);
    VEC_FOR_EACH (function, &functions) {
        IrBody body = ir_body(pool, ir_function(pool, *function)->body);
        for (uint32_t i = 0; i < body.count; i++) {
            if (body.instructions[i].op == IR_TARGET_TEXT || body.instructions[i].op == IR_PRELUDE)
                return true;
        }
    }
    return false;
}

// These are chosen first, so that no helper takes them.
static const char **name_entry_points(Printer *printer, Map *numbers)
{
    Pool *pool = printer->pool;
    const IrProgram *program = printer->program;
    const char **names = ARENA_ARRAY(printer->arena, const char *, root_count(program));
    for (uint32_t i = 0; i < root_count(program); i++) {
        const IrEntryPoint *entry_point = root_at(program, i);
        const IrFunction *function = ir_function(pool, entry_point->function);
        printer->location = ir_body(pool, function->body).locations[0];
        if (entry_point->stage && entry_point->stage != STAGE_COMPUTE)
            c_unsupported(printer,
                          c_text(printer, "a %s shader", ir_stage_name(entry_point->stage)));
        names[i] = c_exported_name(printer, function->name, false, printer->location);
        map_put(printer->arena, numbers, entry_point->function, i + 1);
        printer->has_dispatch |= entry_point->stage && !printer->is_cuda;
    }
    return names;
}

static void print_functions(Printer *printer)
{
    Map numbers = {0};
    const char **names = name_entry_points(printer, &numbers);
    WordVec functions = reached_functions(printer->program);
    VEC_FOR_EACH (function, &functions) {
        ArenaMark mark = arena_mark(&printer->pool->scratch);
        uint32_t number = map_get(&numbers, *function);
        c_find_needs(printer, *function);
        if (number)
            c_print_entry_point(printer, root_at(printer->program, number - 1), names[number - 1]);
        else
            c_print_function(printer, *function);
        arena_release(&printer->pool->scratch, mark);
    }
}

// What must come between the types and the code.
static const char *interface_text(Printer *printer)
{
    Text text = {.arena = printer->arena};
    Id globals = c_parameter_record(printer, 0);
    if (printer->is_cuda && globals)
        c_add(printer, &text, "extern \"C\" {\n__constant__ %t SLANG_globalParams;\n}\n\n",
              globals);
    if (printer->has_dispatch)
        c_add_dispatch_types(printer, &text);
    if (printer->has_context && globals && !printer->is_cuda)
        c_add(printer, &printer->context_fields, "    %t* globals;\n", globals);
    if (printer->has_context)
        c_add(printer, &text, "typedef struct Context {\n%s%s} Context;\n\n",
              printer->has_dispatch ? "    Thread thread;\n" : "",
              text_string(&printer->context_fields));
    return text_string(&text);
}

// Text that was written for slangc's output takes these for granted.
static const char integer_names[] =
    "#ifdef __CUDACC_RTC__\n"
    "typedef signed char int8_t;\ntypedef unsigned char uint8_t;\n"
    "typedef short int16_t;\ntypedef unsigned short uint16_t;\n"
    "typedef int int32_t;\ntypedef unsigned uint32_t;\n"
    "typedef long long int64_t;\ntypedef unsigned long long uint64_t;\n"
    "#else\n#include <stdint.h>\n#endif\n"
    "typedef unsigned uint;\n";

Bytes emit_c(IrProgram *program, const COptions *options)
{
    Arena *arena = &program->pool->arena;
    Text empty = {.arena = arena};
    Printer printer = {.pool = program->pool,
                       .arena = arena,
                       .program = program,
                       .options = options,
                       .is_cuda = options->language == IR_TARGET_CUDA,
                       .is_cpp = options->language != IR_TARGET_C,
                       .buffer = empty,
                       .code.text = empty,
                       .preludes = empty,
                       .context_fields = empty,
                       .globals = empty,
                       .helpers = empty};
    print_functions(&printer);

    const char *interface = interface_text(&printer);
    Text file = empty;
    text_add(&file, "// Generated by shc.\n");
    if (!printer.is_cuda)
        c_add(&printer, &file, "%s#include <math.h>\n#include <stdbool.h>\n#include <string.h>\n",
              printer.has_runner[true] ? "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n" : "");
    if (printer.uses_printf)
        text_add(&file, "#ifndef __CUDACC_RTC__\n#include <stdio.h>\n#endif\n");
    if (c_has_target_text(program))
        text_add(&file, integer_names);
    c_add(&printer, &file, "%s\n", text_string(&printer.preludes));
    c_define_types(&printer, &file);
    c_add(&printer, &file, "%s%s%s%s", interface, text_string(&printer.globals),
          printer.globals.count ? "\n" : "", text_string(&printer.helpers));
    text_append(&file, printer.code.text.items, printer.code.text.count);
    return text_bytes(&file);
}
