// Parses files, and the declarations that tie them into modules.
#include "frontend/lex/preprocessor.h"
#include "frontend/parse/parser.h"

#include <string.h>

// `a.b_c` names the file `a/b_c`; the host tries the other spellings.
static const char *parse_module_name(Parser *parser)
{
    Text name = {.arena = &parser->pool->arena};
    if (parser->at->kind == TOKEN_STRING) {
        literal_add_characters(parser->pool, *parser_next(parser), &name);
    } else {
        do {
            text_add(&name, name.count ? "/" : "");
            text_add(&name, ir_chars(parser->pool, parser_expect_name(parser)));
        } while (parser_accept(parser, WORD_DOT));
    }
    parser_expect(parser, WORD_SEMICOLON);
    return text_string(&name);
}

static void import_module(Unit *unit, const char *name, bool is_exported, Location location)
{
    if (strcmp(name, "glsl") == 0) {
        unit->is_glsl = true; // its library is a part of the builtin one
        return;
    }
    const FrontendHost *host = &unit->job->host;
    const Module *module = host->import(host->context, name, ir_chars(unit->pool, location.file),
                                        unit->pool, location);
    if (!module)
        ir_abandon(unit->pool);
    VEC_FOR_EACH (import, &unit->summary->imports) {
        if (import->module == module) {
            import->is_exported |= is_exported;
            return;
        }
    }
    VEC_PUSH(&unit->pool->arena, &unit->summary->imports, {name, module, is_exported});
    loader_add(&unit->symbols->loader, module);
    symbols_forget(unit->symbols);
}

static void include_part(Unit *unit, const char *name, Location location)
{
    const FrontendHost *host = &unit->job->host;
    SourceFile file;
    if (!host->open_include(host->context, name, INCLUDE_MODULE_PART,
                            ir_chars(unit->pool, location.file), &file))
        ir_fatal(unit->pool, location, E_CANNOT_OPEN_FILE, "cannot find the file of '%s'", name);
    VEC_PUSH(&unit->pool->arena, &unit->parts, {file, location});
}

bool parse_module_declaration(Parser *parser, uint32_t modifiers)
{
    Word word = parser->at->word;
    if (word < WORD_import || word > WORD___import || parser->at[1].kind == TOKEN_PUNCTUATION)
        return false;
    Location location = parser_next(parser)->location;
    const char *name = parse_module_name(parser);
    if (parser->has_failed)
        return true;
    if (ir_kind(parser->pool, parser->scope) == NODE_DECL)
        ir_fatal(parser->pool, location, E_BAD_NESTING, "'%s' cannot be inside a type",
                 ir_chars(parser->pool, ir_name(parser->pool, word)));
    if (word == WORD_import || word == WORD___import) {
        import_module(parser->unit, name, modifiers & MODIFIER_EXPORTED, location);
        return true;
    }
    if (word == WORD_implementing && !parser->unit->parts.count)
        ir_fatal(parser->pool, location, E_BAD_MODULE_PART,
                 "'implementing' can only start a file that '__include' names");
    parser->unit->uses_access_control = true;
    parser->unit->is_public |= word == WORD_module && modifiers & MODIFIER_PUBLIC;
    if (word == WORD___include)
        include_part(parser->unit, name, location);
    return true;
}

// A part of a module starts with `implementing`, and its primary file does not.
static void check_role(Pool *pool, const Token *first, Location included_at)
{
    while (first->word == WORD_LEFT_BRACKET)
        first = parser_skip_brackets(first);
    bool is_part = first->word == WORD_implementing && first[1].kind != TOKEN_PUNCTUATION;
    if (is_part && !included_at.file)
        ir_fatal(
            pool, first->location, E_BAD_MODULE_PART,
            "this file is a part of a module; compile or import the file that declares the module");
    if (!is_part && included_at.file && first->kind != TOKEN_END)
        ir_fatal(pool, included_at, E_BAD_MODULE_PART,
                 "a file that is named by '__include' must start with 'implementing'");
}

// The primary file is included at no place.
static void parse_part(Unit *unit, const SourceFile *file, Location included_at)
{
    Pool *pool = unit->pool;
    Id identity = ir_c_string(pool, file->identity);
    if (map_get(&unit->parsed_files, identity))
        return;
    map_put(&pool->arena, &unit->parsed_files, identity, 1);
    Dialect dialect = {unit->language_version, unit->is_glsl_source};
    TokenVec tokens = preprocess(pool, unit->job, file, &dialect);
    unit->language_version = dialect.version;
    const FrontendOptions *options = unit->job->options;
    unit->is_glsl_source |= dialect.is_glsl || options->allows_glsl ||
                            frontend_source_language(options, file->path) == LANGUAGE_GLSL;
    unit->is_glsl |= unit->is_glsl_source;
    check_role(pool, tokens.items, included_at);
    Parser parser = {.unit = unit,
                     .pool = pool,
                     .arena = &pool->arena,
                     .at = tokens.items,
                     .scope = pool->known->root_namespace};
    parse_declarations(&parser, WORD_UNKNOWN);
    if (parser.has_failed || parser.has_recovered)
        ir_abandon(pool);
}

void parse_file(Unit *unit, const SourceFile *file)
{
    parse_part(unit, file, (Location){0});
}

void parse_parts(Unit *unit)
{
    for (uint32_t i = 0; i < unit->parts.count; i++) {
        ModulePart part = unit->parts.items[i];
        VEC_PUSH(&unit->pool->arena, &unit->part_starts, unit->pool->decls.count);
        parse_part(unit, &part.file, part.included_at);
    }
}
