// Parses declarations into the pool, and enters their names in the index.
#include "frontend/parse/declarations.h"

Id parser_declare(Parser *parser, DeclKind kind, Prefix prefix)
{
    Unit *unit = parser->unit;
    Id id = unit_new_decl(unit, kind, parser->scope, prefix.declarator);
    parser_bind_intrinsic(parser, id, &prefix.declarator);
    if (prefix.generics) {
        const Token *resume = parser->at;
        parser->at = prefix.generics;
        parse_generic_parameters(parser, id);
        parser->at = parser->has_failed ? parser->at : resume;
    }
    if (ir_is_decl(parser->pool, parser->scope, DECL_FUNCTION) ||
        ir_is_decl(parser->pool, parser->scope, DECL_CONSTRUCTOR) ||
        ir_is_decl(parser->pool, parser->scope, DECL_ACCESSOR)) {
        parser_declare_local(parser, prefix.declarator.name, MEANS_TYPE);
        return id;
    }
    Word word = ir_word(parser->pool, prefix.declarator.name);
    if ((word == WORD___init && kind != DECL_CONSTRUCTOR) ||
        (word == WORD___subscript && kind != DECL_SUBSCRIPT))
        ir_error(parser->pool, prefix.declarator.location, E_BAD_DECLARATION,
                 "'%s' is a reserved name", ir_chars(parser->pool, prefix.declarator.name));
    else if (prefix.declarator.name)
        symbols_add(unit->symbols, parser->scope, prefix.declarator.name, id);
    if (ir_kind(parser->pool, parser->scope) == NODE_DECL)
        VEC_PUSH(parser->arena, &unit_syntax(unit, parser->scope)->children, id);
    return id;
}

Id parser_declare_named(Parser *parser, DeclKind kind, Prefix prefix)
{
    prefix.declarator.location = parser->at->location;
    prefix.declarator.name = parser_expect_name(parser);
    Id id = parser_declare(parser, kind, prefix);
    parse_generic_parameters(parser, id);
    return id;
}

static void parse_bases(Parser *parser, Id decl)
{
    if (parser_accept(parser, WORD_COLON)) {
        do
            VEC_PUSH(parser->arena, &unit_syntax(parser->unit, decl)->bases, parse_type(parser));
        while (parser_accept(parser, WORD_COMMA));
    }
    parse_where_clauses(parser, decl);
}

void parse_members(Parser *parser, Id owner)
{
    Id outer = parser->scope;
    parser->scope = owner;
    parser_expect(parser, WORD_LEFT_BRACE);
    parse_declarations(parser, WORD_RIGHT_BRACE);
    parser->scope = outer;
}

// A bit field is a property, whose accessors the checker writes.
static void declare_bit_field(Parser *parser, Prefix prefix)
{
    Id outer = parser->scope;
    parser->scope = parser_declare(parser, DECL_PROPERTY, prefix);
    for (Word name = WORD_get; name <= WORD_set; name++) {
        Declarator accessor = {.name = ir_name(parser->pool, name),
                               .location = prefix.declarator.location,
                               .modifiers = MODIFIER_HAS_BODY | MODIFIER_INLINE |
                                            (name == WORD_set ? MODIFIER_MUTATING : 0)};
        parser_declare(parser, DECL_ACCESSOR, (Prefix){.declarator = accessor});
    }
    parser->scope = outer;
}

static void parse_variables(Parser *parser, Prefix prefix, bool is_modern)
{
    Pool *pool = parser->pool;
    parser_treat_constexpr_as_const(parser, &prefix.declarator);
    bool is_member = ir_kind(pool, parser->scope) == NODE_DECL;
    bool is_field = is_member && !(prefix.declarator.modifiers & MODIFIER_STATIC);
    do {
        Prefix variable = prefix;
        if (is_modern)
            parse_modern_declarator(parser, &variable.declarator);
        else
            parse_declarator(parser, &variable.declarator);
        if (is_field && syntax_attribute(pool, &variable.declarator.attributes, WORD___bit_width))
            declare_bit_field(parser, variable);
        else
            parser_declare(parser, is_field ? DECL_FIELD : DECL_VARIABLE, variable);
    } while (parser_accept(parser, WORD_COMMA));
    parser_expect(parser, WORD_SEMICOLON);
}

static Id parse_enum(Parser *parser, Prefix prefix)
{
    if (parser_at(parser, WORD_class) && parser->at[1].kind != TOKEN_NAME)
        ir_error(parser->pool, parser->at->location, E_BAD_DECLARATION,
                 "an 'enum class' needs a name");
    bool is_scoped =
        parser_accept(parser, WORD_class) ||
        !(parser->unit->job->options->has_unscoped_enums ||
          syntax_attribute(parser->pool, &prefix.declarator.attributes, WORD_UnscopedEnum) ||
          parser_at(parser, WORD_LEFT_BRACE) || parser_at(parser, WORD_COLON));
    prefix.declarator.modifiers |= is_scoped ? 0 : MODIFIER_TRANSPARENT;
    Id id = parser->at->kind == TOKEN_NAME ? parser_declare_named(parser, DECL_ENUM, prefix)
                                           : parser_declare(parser, DECL_ENUM, prefix);
    parse_bases(parser, id);
    Id outer = parser->scope;
    parser->scope = id;
    for (parser_expect(parser, WORD_LEFT_BRACE); parser_continues(parser, WORD_RIGHT_BRACE);) {
        Prefix start = {0};
        parse_attributes(parser, &start.declarator.attributes);
        Id item = parser_declare_named(parser, DECL_ENUM_CASE, start);
        ir_decl(parser->pool, item)->index = unit_syntax(parser->unit, id)->children.count - 1;
        if (parser_accept(parser, WORD_ASSIGN))
            declarator_of(parser, item)->initializer = parse_argument(parser);
        if (!is_scoped)
            symbols_add(parser->unit->symbols, outer, ir_decl(parser->pool, item)->name, item);
        if (!parser_at(parser, WORD_RIGHT_BRACE))
            parser_expect(parser, WORD_COMMA);
    }
    parser->scope = outer;
    return id;
}

static Id parse_aggregate(Parser *parser, DeclKind kind, Prefix prefix)
{
    if (parser_at(parser, WORD_LEFT_BRACKET) && parser->unit->language_version >= 2026)
        ir_error(parser->pool, parser->at->location, E_BAD_ATTRIBUTE,
                 "in this version of the language, attributes come before 'struct'");
    parse_attributes(parser, &prefix.declarator.attributes);
    Id id = parser->at->kind == TOKEN_NAME ? parser_declare_named(parser, kind, prefix)
                                           : parser_declare(parser, kind, prefix);
    parse_bases(parser, id);
    if (kind == DECL_STRUCT && parser_accept(parser, WORD_ASSIGN)) {
        ir_decl(parser->pool, id)->modifiers |= MODIFIER_WRAPPER;
        declarator_of(parser, id)->type = parse_type(parser);
    }
    if (!parser_at(parser, WORD_SEMICOLON)) {
        ir_decl(parser->pool, id)->modifiers |= MODIFIER_HAS_BODY;
        parse_members(parser, id);
    }
    return id;
}

static Syntax *declared_type_syntax(Parser *parser, Id decl)
{
    return parser_node_syntax(parser, decl, ir_decl(parser->pool, decl)->location);
}

static Id parse_alias(Parser *parser, Word keyword, Prefix prefix)
{
    Id id;
    if (keyword == WORD_typedef) {
        if (parser_at(parser, WORD_const))
            parser_refuse_const_type(parser);
        parse_modifiers(parser, &prefix.declarator);
        prefix.declarator.type =
            parser_is_at_type_declaration(parser)
                ? declared_type_syntax(parser, parse_type_declaration(parser, (Declarator){0}))
                : parse_type(parser);
        do {
            Prefix alias = prefix;
            parse_declarator(parser, &alias.declarator);
            id = parser_declare(parser, DECL_ALIAS, alias);
        } while (ir_kind(parser->pool, parser->scope) == NODE_NAMESPACE &&
                 parser_accept(parser, WORD_COMMA));
    } else {
        id = parser_declare_named(
            parser, keyword == WORD_typealias ? DECL_ALIAS : DECL_ASSOCIATED_TYPE, prefix);
        parse_bases(parser, id);
        if (keyword == WORD_typealias || parser_at(parser, WORD_ASSIGN)) {
            parser_expect(parser, WORD_ASSIGN);
            if (parser_accept(parser, WORD_no_diff))
                ir_decl(parser->pool, id)->modifiers |= MODIFIER_NO_DIFF;
            declarator_of(parser, id)->type = parse_type(parser);
            parse_where_clauses(parser, id);
        }
    }
    if (!parser_at(parser, WORD_SEMICOLON) &&
        !(keyword == WORD_typedef && parser->at->flags & TOKEN_STARTS_LINE))
        parser_fail(parser, "';'");
    return id;
}

bool parser_is_at_type_declaration(const Parser *parser)
{
    Word word = parser->at->word;
    return (word >= WORD_struct && word <= WORD_enum) ||
           (word >= WORD_typedef && word <= WORD_associatedtype);
}

static Id parse_prefixed_type_declaration(Parser *parser, Prefix prefix)
{
    prefix.declarator.location = parser->at->location;
    Word keyword = parser_next(parser)->word;
    if (keyword == WORD_class)
        VEC_PUSH(parser->arena, &prefix.declarator.attributes,
                 {.name = parser->at[-1].text, .location = prefix.declarator.location});
    if (keyword == WORD_enum)
        return parse_enum(parser, prefix);
    if (keyword >= WORD_typedef)
        return parse_alias(parser, keyword, prefix);
    return parse_aggregate(parser, keyword == WORD_interface ? DECL_INTERFACE : DECL_STRUCT,
                           prefix);
}

Id parse_type_declaration(Parser *parser, Declarator start)
{
    // The syntax of a local type outlives the body's.
    Arena *arena = parser->arena;
    parser->arena = &parser->pool->arena;
    ir_descend(parser->pool, parser->at->location);
    Id id = parse_prefixed_type_declaration(parser, (Prefix){start, NULL});
    ir_ascend(parser->pool);
    parser->arena = arena;
    return id;
}

// `struct S { ... } s;` declares a variable too, but the `;` after a type may be left out.
bool parser_is_at_trailing_variable(const Parser *parser)
{
    Word next = parser_second(parser)->word;
    return parser->at->kind == TOKEN_NAME && !(parser->at->flags & TOKEN_STARTS_LINE) &&
           (next == WORD_SEMICOLON || next == WORD_LEFT_BRACKET || next == WORD_ASSIGN ||
            next == WORD_COMMA || next == WORD_COLON);
}

static void parse_namespace(Parser *parser, Prefix prefix)
{
    Pool *pool = parser->pool;
    Id outer = parser->scope;
    if (prefix.declarator.modifiers & MODIFIER_PRIVATE)
        ir_error(pool, prefix.declarator.location, E_BAD_VISIBILITY,
                 "a namespace cannot be private");
    prefix.declarator.modifiers = 0;
    prefix.generics = NULL;
    do {
        Decl *decl = ir_decl(pool, parser_declare_named(parser, DECL_NAMESPACE, prefix));
        if (decl->generics)
            ir_error(pool, decl->location, E_BAD_DECLARATION, "a namespace cannot be generic");
        decl->modifiers = MODIFIER_PUBLIC;
        parser->scope = decl->value =
            ir_intern(pool, NODE_NAMESPACE, 0, IDS(parser->scope, decl->name));
    } while (parser_accept(parser, WORD_DOT) || parser_accept(parser, WORD_SCOPE));
    parse_members(parser, parser->scope);
    parser->scope = outer;
}

void parse_using(Parser *parser)
{
    Arena *arena = parser->arena;
    parser->arena = &parser->pool->arena;
    parser_accept(parser, WORD_namespace);
    VEC_PUSH(parser->arena, &parser->unit->usings, {parser->scope, parse_type(parser)});
    parser_expect(parser, WORD_SEMICOLON);
    parser->arena = arena;
}

static void parse_extension(Parser *parser, Prefix prefix)
{
    Id id = parser_declare(parser, DECL_EXTENSION, prefix);
    parse_generic_parameters(parser, id);
    declarator_of(parser, id)->type = parse_type(parser);
    parse_bases(parser, id);
    parse_members(parser, id);
}

// These are `extern` declarations that the entry point's specialization fills in.
static void parse_global_generic(Parser *parser, Prefix prefix, Word keyword)
{
    prefix.declarator.modifiers |= MODIFIER_EXTERN;
    VEC_PUSH(parser->arena, &prefix.declarator.attributes,
             {.name = ir_name(parser->pool, WORD_type_param), .location = parser->at->location});
    if (keyword == WORD_type_param) {
        parse_aggregate(parser, DECL_STRUCT, prefix);
        return;
    }
    prefix.declarator.modifiers |= MODIFIER_STATIC | MODIFIER_CONST;
    parse_variables(parser, prefix, true);
}

// The constraint joins those of the associated type that it is about. If that is inherited, a
// hidden one carries it.
static void parse_interface_constraint(Parser *parser, Prefix prefix)
{
    Pool *pool = parser->pool;
    const Token *subject = parser->at;
    if (subject->word == WORD_This && subject[1].word == WORD_DOT)
        subject += 2;
    if (!ir_is_decl(pool, parser->scope, DECL_INTERFACE) || subject->word == WORD_This) {
        parser_fail(parser, "an associated type of the enclosing interface");
        return;
    }
    Ids named = subject->text
                    ? symbols_find_in(parser->unit->symbols, ir_decl(pool, parser->scope)->module,
                                      parser->scope, subject->text)
                    : (Ids){0};
    Id owner =
        named.count && ir_is_decl(pool, named.items[0], DECL_ASSOCIATED_TYPE) ? named.items[0] : 0;
    if (!owner) {
        uint32_t position = unit_syntax(parser->unit, parser->scope)->children.count;
        prefix.declarator.name = ir_c_string(
            pool, string_format(parser->arena, "$%s_%u",
                                ir_chars(pool, ir_decl(pool, parser->scope)->name), position));
        prefix.declarator.type =
            parser_node_syntax(parser, ir_basic_type(pool, TYPE_INT32), subject->location);
        owner = parser_declare(parser, DECL_ASSOCIATED_TYPE, prefix);
        symbols_add(parser->unit->symbols, ir_name(pool, WORD_AT), ir_name(pool, WORD___constraint),
                    owner);
    }
    ConstraintSyntax constraint = {.kind = CONSTRAINT_EQUALS, .subject = parse_type(parser)};
    if (!parser_accept(parser, WORD_EQUAL_EQUAL)) {
        parser_expect(parser, WORD_COLON);
        constraint.kind = CONSTRAINT_CONFORMS;
    }
    constraint.other = parse_type(parser);
    VEC_PUSH(parser->arena, &unit_syntax(parser->unit, owner)->constraints, constraint);
    parser_expect(parser, WORD_SEMICOLON);
}

static void parse_file_block(Parser *parser)
{
    Unit *unit = parser->unit;
    uint32_t outer = unit->file_block;
    unit->file_block = ++unit->file_block_count;
    parse_members(parser, parser->scope);
    unit->file_block = outer;
}

// Returns false if the word does not start a declaration here.
static bool parse_keyword_declaration(Parser *parser, Prefix prefix)
{
    const Token *keyword = parser_next(parser);
    bool is_named = parser->at->kind == TOKEN_NAME;
    switch (keyword->word) {
    case WORD_SEMICOLON:
        return true;
    case WORD_namespace:
        parse_namespace(parser, prefix);
        return true;
    case WORD_using:
        parse_using(parser);
        return true;
    case WORD_extension:
    case WORD___extension:
        parse_extension(parser, prefix);
        return true;
    case WORD_cbuffer:
    case WORD_tbuffer:
        parse_buffer_block(parser, prefix, keyword->word);
        return true;
    case WORD___init:
        parser->at = keyword;
        parse_function(parser, DECL_CONSTRUCTOR, prefix);
        return true;
    case WORD___subscript:
        parse_subscript(parser, prefix);
        return true;
    case WORD_type_param:
    case WORD___generic_value_param:
        parse_global_generic(parser, prefix, keyword->word);
        return true;
    case WORD___constraint:
        parse_interface_constraint(parser, prefix);
        return true;
    case WORD___ignored_block:
        parser->at = parser_skip_brackets(parser->at);
        return true;
    case WORD___transparent_block:
        parse_members(parser, parser->scope);
        return true;
    case WORD___file_decl:
        parse_file_block(parser);
        return true;
    default:
        break;
    }
    prefix.declarator.modifiers |= keyword->word == WORD_let ? MODIFIER_CONST : 0;
    if (is_named && keyword->word == WORD_property)
        parse_property(parser, prefix);
    else if (is_named && keyword->word == WORD_func)
        parse_function(parser, DECL_FUNCTION, prefix);
    else if (is_named && (keyword->word == WORD_var || keyword->word == WORD_let))
        parse_variables(parser, prefix, true);
    else
        parser->at = keyword;
    return parser->at != keyword;
}

static void parse_declaration(Parser *parser)
{
    Prefix prefix = {0};
    parse_modifiers(parser, &prefix.declarator);
    if (parser_accept(parser, WORD___generic)) {
        prefix.generics = parser->at;
        for (uint32_t depth = 0; parser_continues(parser, WORD_UNKNOWN);) {
            Word word = parser_next(parser)->word;
            depth += (word == WORD_LESS) - (word == WORD_GREATER);
            if (!depth)
                break;
        }
        parse_modifiers(parser, &prefix.declarator);
    }
    prefix.declarator.location = parser->at->location;
    if (parser->unit->is_glsl && parse_glsl_declaration(parser, &prefix))
        return;
    if (parser_is_at_type_declaration(parser)) {
        Id type = parse_prefixed_type_declaration(parser, prefix);
        if (!parser_is_at_trailing_variable(parser))
            return;
        // What came first was meant for the variable.
        declarator_of(parser, type)->modifiers &= MODIFIERS_OF_VISIBILITY;
        declarator_of(parser, type)->attributes = (AttributeVec){0};
        prefix.declarator.type = declared_type_syntax(parser, type);
        parse_variables(parser, prefix, false);
        return;
    }
    if (parser_at(parser, WORD_module) && parser->at[1].kind != TOKEN_PUNCTUATION)
        parser->unit->module_attributes = prefix.declarator.attributes;
    if (parse_module_declaration(parser, prefix.declarator.modifiers) ||
        parse_keyword_declaration(parser, prefix))
        return;
    prefix.declarator.type = parse_type(parser);
    parse_modifiers(parser, &prefix.declarator);
    Word after_name = parser_at(parser, WORD_LEFT_PAREN) ? parser_skip_brackets(parser->at)->word
                                                         : parser_second(parser)->word;
    if (parser_at(parser, WORD_operator) || after_name == WORD_LEFT_PAREN ||
        (after_name == WORD_LESS && !parser_skip_effect_annotation(parser_second(parser))))
        parse_function(parser, DECL_FUNCTION, prefix);
    else
        parse_variables(parser, prefix, false);
}

void parse_declarations(Parser *parser, Word closing)
{
    ir_descend(parser->pool, parser->at->location);
    while (parser_continues(parser, closing)) {
        const Token *start = parser->at;
        parse_declaration(parser);
        parser_recover(parser, start);
    }
    ir_ascend(parser->pool);
}
