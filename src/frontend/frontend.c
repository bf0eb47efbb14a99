// The front end's steps for one module, in order.
#include "frontend/autodiff/autodiff.h"
#include "frontend/check/declarations.h"
#include "frontend/glsl/glsl.h"
#include "frontend/parameters.h"
#include "frontend/rules/rules.h"

static uint32_t default_visibility(const Checker *checker, const Decl *decl)
{
    const Pool *pool = checker->pool;
    const Unit *unit = &checker->unit;
    if (!pool->builtins || (!unit->uses_access_control && !unit->language_version))
        return MODIFIER_PUBLIC;
    if (ir_kind(pool, decl->parent) != NODE_DECL)
        return unit->is_public ? MODIFIER_PUBLIC : MODIFIER_INTERNAL;
    const Decl *parent = ir_decl(pool, decl->parent);
    bool inherits = (parent->kind != DECL_STRUCT && parent->kind != DECL_EXTENSION) ||
                    unit->language_version >= 2026 || unit->is_public;
    if (decl->kind == DECL_TYPE_PARAMETER || decl->kind == DECL_VALUE_PARAMETER)
        return MODIFIER_PUBLIC;
    return inherits && parent->modifiers & MODIFIER_PUBLIC ? MODIFIER_PUBLIC : MODIFIER_INTERNAL;
}

static bool has_attribute(const Checker *checker, Id decl, Word name)
{
    return syntax_attribute(checker->pool,
                            &unit_syntax(&checker->unit, decl)->declarator.attributes, name);
}

static bool is_called_by_hosts(const Checker *checker, Id id)
{
    static const Word marks[] = {WORD_CudaKernel, WORD_CUDAKernel, WORD_CudaDeviceExport,
                                 WORD_CUDADeviceExport, WORD_DllExport};
    if (!unit_syntax(&checker->unit, id)->declarator.attributes.count)
        return false;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (has_attribute(checker, id, marks[i]))
            return true;
    }
    return ir_decl(checker->pool, id)->modifiers & MODIFIER_EXPORT &&
           has_attribute(checker, id, WORD___extern_cpp);
}

// A global `const` is a constant, and no parameter, if it has a value that the host cannot change.
static bool is_plain_constant(Checker *checker, Id id)
{
    const Decl *decl = ir_decl(checker->pool, id);
    return decl->kind == DECL_VARIABLE && decl->modifiers & MODIFIER_CONST &&
           !(decl->modifiers & MODIFIER_UNIFORM) &&
           (unit_syntax(&checker->unit, id)->declarator.initializer ||
            decl->modifiers & MODIFIER_EXTERN) &&
           !check_is_specialization_constant(checker, id);
}

// Settles what the modifiers leave open, and lists the declaration in the module's summary.
static void classify(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    Symbols *symbols = checker->symbols;
    Decl *decl = ir_decl(pool, id);
    if (!(decl->modifiers & MODIFIERS_OF_VISIBILITY))
        decl->modifiers |= default_visibility(checker, decl);
    if (is_plain_constant(checker, id) ||
        (decl->kind == DECL_VARIABLE && has_attribute(checker, id, WORD___global)))
        decl->modifiers |= MODIFIER_STATIC;
    if (decl->kind == DECL_FUNCTION &&
        (has_attribute(checker, id, WORD_shader) || has_attribute(checker, id, WORD_numthreads)))
        symbols_add(symbols, symbols_summary(symbols), ir_name(pool, WORD_shader), id);
    if (decl->kind == DECL_FUNCTION && is_called_by_hosts(checker, id))
        symbols_add(symbols, symbols_summary(symbols), ir_name(pool, WORD___extern_cpp), id);
    Word name = decl->name ? ir_word(pool, decl->name) : WORD_UNKNOWN;
    if (pool->builtins && decl->kind == DECL_FUNCTION && name && name < WORD_CALL)
        symbols_add(symbols, ir_name(pool, WORD_AT), decl->name, id);
}

static void check_module(Checker *checker)
{
    Pool *pool = checker->pool;
    uint32_t parsed_count = pool->decls.count;
    for (uint32_t i = 0; i < parsed_count; i++)
        classify(checker, pool->decls.items[i]);
    for (uint32_t i = 0; i < parsed_count && checker->unit.entry_attributes.count; i++)
        glsl_add_entry_attributes(checker, pool->decls.items[i]);
    check_usings(checker);
    for (uint32_t i = 0; i < parsed_count; i++) {
        if (ir_is_decl(pool, pool->decls.items[i], DECL_EXTENSION))
            check_register_extension(checker, pool->decls.items[i]);
    }
    checker->has_all_extensions = true;
    // Mistakes in signatures come first, as they cause others in the bodies.
    for (uint32_t i = 0; i < parsed_count; i++) {
        for (DeclPart part = PART_CONSTRAINTS; part <= PART_BASES; part++)
            symbols_decl(checker->symbols, pool->decls.items[i], part);
    }
    for (uint32_t i = 0; i < parsed_count && checker->unit.is_glsl_source; i++)
        glsl_classify_global(checker, pool->decls.items[i]);
    frontend_list_parameters(checker, IDS_OF(checker->unit.part_starts));
    for (uint32_t i = 0; i < parsed_count; i++)
        rules_check_decl(checker, pool->decls.items[i]);
    for (uint32_t i = 0; i < parsed_count; i++)
        check_conformances(checker, pool->decls.items[i]);
    for (uint32_t i = 0; i < parsed_count; i++)
        autodiff_check_attributes(checker, pool->decls.items[i]);
    for (uint32_t i = 0; i < parsed_count; i++)
        check_whole_decl(checker, pool->decls.items[i]);
    // What bodies declare has been checked with them, except for generic parameters.
    for (uint32_t i = parsed_count; i < pool->decls.count && !pool->diagnostics->error_count; i++)
        check_whole_decl(checker, pool->decls.items[i]);
    if (pool->builtins && !pool->diagnostics->error_count) {
        autodiff_check_module(checker);
        rules_check_constants(checker);
        rules_check_capabilities(checker);
        for (uint32_t i = 0; i < pool->decls.count && checker->unit.is_glsl; i++)
            glsl_check_reads(checker, pool->decls.items[i]);
    }
}

uint32_t frontend_compile(Symbols *symbols, const FrontendJob *job, ModuleSummary *summary)
{
    Pool *pool = symbols->pool;
    uint32_t error_count = pool->diagnostics->error_count;
    Checker *checker = ARENA_NEW(&pool->arena, Checker);
    checker->symbols = symbols;
    checker->pool = pool;
    checker->unit = (Unit){.symbols = symbols,
                           .pool = pool,
                           .job = job,
                           .summary = summary,
                           .language_version = job->options->language_version,
                           .meaning_of = check_meaning_of};
    symbols->source = (SymbolSource){checker, check_part, check_witness};
    for (uint32_t i = 0; i < job->file_count; i++)
        parse_file(&checker->unit, &job->files[i]);
    parse_parts(&checker->unit);
    if (pool->diagnostics->error_count == error_count)
        check_module(checker);
    if (pool->diagnostics->error_count > error_count)
        ir_abandon(pool);
    return checker->shared_resolution_count;
}
