// Which modifiers each kind of declaration may have, and which of them exclude each other.
#include <string.h>

#include "frontend/rules/rules.h"

static void refuse(Scope *scope, Location location, Id name)
{
    check_error(scope, location, E_BAD_MODIFIER, "'%s' is not allowed here",
                ir_chars(scope->pool, name));
}

static void check_bits(Scope *scope, const Declarator *declarator, Site site)
{
    static const struct {
        uint32_t modifier;
        Word word;
        unsigned sites;
    } allowed[] = {
        {MODIFIER_IN, WORD_in, SITE_PARAMETER | SITE_GLOBAL},
        {MODIFIER_OUT, WORD_out, SITE_PARAMETER | SITE_GLOBAL},
        {MODIFIER_UNIFORM, WORD_uniform, SITE_PARAMETER | SITE_GLOBAL | SITE_FIELD},
        {MODIFIER_GROUPSHARED, WORD_groupshared, SITE_PARAMETER | SITE_GLOBAL},
        {MODIFIER_OVERRIDE, WORD_override, SITE_FUNCTION | SITE_OTHER | SITE_ALIAS},
        {MODIFIER_STATIC, WORD_static, SITES_OF_VARIABLES | SITE_FUNCTION | SITE_OTHER},
        {MODIFIER_CONST, WORD_const, SITES_ALL & ~(SITE_STRUCT | SITE_ENUM | SITE_INTERFACE)},
        {MODIFIER_EXPORTED, WORD___exported, 0},
    };
    bool is_static_local = site == SITE_LOCAL && declarator->modifiers & MODIFIER_STATIC;
    for (size_t i = 0; i < COUNT_OF(allowed); i++) {
        if (declarator->modifiers & allowed[i].modifier &&
            !(allowed[i].sites & (is_static_local ? SITE_GLOBAL : site)))
            refuse(scope, declarator->location, ir_name(scope->pool, allowed[i].word));
    }
    if (declarator->modifiers & MODIFIER_OUT && declarator->modifiers & MODIFIER_REF)
        refuse(scope, declarator->location, ir_name(scope->pool, WORD___ref));
}

// Of a modifier that is kept as an attribute.
static unsigned sites_of(Word word)
{
    switch (word) {
    case WORD_inline:
        return SITE_FUNCTION;
    case WORD_dyn:
        return SITES_OF_VARIABLES | SITE_INTERFACE | SITE_FUNCTION;
    case WORD_precise:
        return SITES_OF_VARIABLES | SITE_FUNCTION | SITE_ALIAS;
    case WORD_globallycoherent:
        return SITE_GLOBAL | SITE_FIELD;
    case WORD_register:
    case WORD_packoffset:
        return SITES_ALL & ~SITE_LOCAL;
    case WORD___bit_width:
        return SITE_FIELD;
    default:
        return word >= WORD_nointerpolation && word <= WORD_pervertex
                   ? SITE_GLOBAL | SITE_FIELD | SITE_PARAMETER
                   : SITES_ALL;
    }
}

static bool are_exclusive(Word first, Word second)
{
    if (first > second)
        return are_exclusive(second, first);
    return (first == WORD_nointerpolation && second > first && second <= WORD_sample) ||
           (first == WORD_centroid && second == WORD_sample);
}

static void check_volatile(Scope *scope, const AttributeSyntax *modifier, Site site)
{
    const Unit *unit = &scope->checker->unit;
    if (site == SITE_ALIAS)
        check_error(scope, modifier->location, E_BAD_MODIFIER,
                    "'volatile' cannot be part of a type");
    else if (unit->is_glsl)
        return;
    else if (unit->language_version >= 2026)
        check_error(scope, modifier->location, E_BAD_MODIFIER,
                    "'volatile' is not in this version of the language; use 'Atomic<T>'");
    else if (unit->language_version >= 2025)
        ir_warning(scope->pool, modifier->location, W_DEPRECATED,
                   "'volatile' is deprecated; use 'Atomic<T>'");
}

static const char *argument_text(const Pool *pool, const AttributeSyntax *modifier, uint32_t index)
{
    Id text = modifier->arguments.items[index]->id;
    return ir_kind(pool, text) == NODE_TEXT ? ir_chars(pool, ir_operand(pool, text, 1)) : "";
}

static bool is_numbered(const char *text, size_t prefix_length)
{
    return strlen(text) > prefix_length &&
           !text[prefix_length + strspn(text + prefix_length, "0123456789")];
}

// `register(t3, space1)` and `packoffset(c2.y)`
static void check_placement(Scope *scope, const AttributeSyntax *modifier, bool is_register)
{
    uint32_t count = modifier->arguments.count;
    const char *slot = count ? argument_text(scope->pool, modifier, 0) : "";
    const char *last = count > 1 ? argument_text(scope->pool, modifier, count - 1) : NULL;
    if (is_register && strlen(slot) == 1)
        check_error(scope, modifier->location, E_BAD_BINDING, "the register '%s' needs a number",
                    slot);
    else if (is_register && last && is_numbered(slot, 1) &&
             !(strncmp(last, "space", 5) == 0 && is_numbered(last, 5)))
        check_error(scope, modifier->location, E_BAD_BINDING,
                    "expected a space such as 'space1', but found '%s'", last);
    else if (!is_register && last && (strlen(last) != 1 || !strchr("xyzwrgba", *last)))
        check_error(scope, modifier->location, E_BAD_BINDING, "'%s' is not a component", last);
}

void rules_check_modifiers(Scope *scope, const Declarator *declarator, Site site)
{
    Pool *pool = scope->pool;
    if (declarator->modifiers)
        check_bits(scope, declarator, site);
    Word interpolation = 0;
    VEC_FOR_EACH (modifier, &declarator->attributes) {
        Word word = modifier->is_bracketed ? WORD_UNKNOWN : ir_word(pool, modifier->name);
        if (word == WORD_volatile)
            check_volatile(scope, modifier, site);
        if (site == SITE_LOCAL && word >= WORD_coherent && word <= WORD_writeonly)
            refuse(scope, modifier->location, modifier->name);
        if (!word || scope->checker->unit.is_glsl)
            continue;
        if (!(sites_of(word) & site))
            refuse(scope, modifier->location, modifier->name);
        else if (word == WORD_register || word == WORD_packoffset)
            check_placement(scope, modifier, word == WORD_register);
        else if (are_exclusive(interpolation, word))
            check_error(scope, modifier->location, E_BAD_MODIFIER, "'%s' contradicts '%s'",
                        ir_chars(pool, modifier->name),
                        ir_chars(pool, ir_name(pool, interpolation)));
        if (word >= WORD_nointerpolation && word <= WORD_sample)
            interpolation = word;
    }
    rules_check_attributes(scope, &declarator->attributes, site);
}
