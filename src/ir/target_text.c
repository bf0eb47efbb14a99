// Checks the `$` macros of a target's text, and expands them for a back end.
#include "ir/target_text.h"

#include <stdlib.h>
#include <string.h>

static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct Rewriter {
    Pool *pool;
    const TargetTextSource *source;
    Text text;
    WordVec operands;
} Rewriter;

static void quote(Rewriter *rewriter, const char *macro, Value value)
{
    Pool *pool = rewriter->pool;
    bool is_type = !ir_is_local(value) && ir_kind_is_type(ir_kind(pool, value));
    if (is_type && ir_kind(pool, value) == TYPE_VOID) {
        text_add(&rewriter->text, "void");
        return;
    }
    text_format(&rewriter->text, "$%s%u;", is_type && !*macro ? "T" : macro,
                rewriter->operands.count);
    VEC_PUSH(rewriter->text.arena, &rewriter->operands,
             is_type ? ir_undefined(pool, value) : value);
}

static void quote_from(Rewriter *rewriter, size_t first)
{
    for (size_t i = first; i < rewriter->source->arguments.count; i++) {
        text_add(&rewriter->text, i > first ? ", " : "");
        quote(rewriter, "", rewriter->source->arguments.items[i]);
    }
}

// `at` is after a `$`. Returns what follows the macro, or null if it is none.
static const char *rewrite_macro(Rewriter *rewriter, const char *at)
{
    const TargetTextSource *source = rewriter->source;
    if (*at == '$') {
        text_add(&rewriter->text, "$$");
        return at + 1;
    }
    if (at[0] == 'T' && at[1] == 'R' && source->result) {
        quote(rewriter, "", source->result);
        return at + 2;
    }
    if (at[0] == 'P' && at[1] == '_' && source->arguments.count) {
        // C's mathematics, which has a name for each precision.
        size_t length = strspn(at + 2, name_characters);
        text_append(&rewriter->text, at + 2, length);
        quote(rewriter, "P", source->arguments.items[0]);
        return at + 2 + length;
    }
    char macro[2] = {(char)(*at && strchr("TSNG*[", *at) ? *at++ : '\0')};
    if (*at < '0' || *at > '9')
        return NULL;
    char *end;
    size_t index = strtoul(at, &end, 10);
    Ids among =
        *macro == 'G' ? source->generics : (*macro == '[' ? source->extras : source->arguments);
    if (*macro == '*')
        quote_from(rewriter, index);
    else if (index < among.count && (*macro != '[' || *end++ == ']'))
        quote(rewriter, *macro == 'G' || *macro == '[' ? "" : macro, among.items[index]);
    else
        return NULL;
    return end;
}

Ids target_text_operands(Pool *pool, Arena *arena, const TargetTextSource *source)
{
    Rewriter rewriter = {pool, source, {.arena = arena}};
    VEC_PUSH(arena, &rewriter.operands, 0);
    const char *at = source->text;
    // A bare name is a function to call, and after a dot, a method.
    bool is_method = *at == '.' && source->arguments.count;
    bool is_call = source->result && at[is_method] && !(*at >= '0' && *at <= '9') &&
                   !at[is_method + strspn(at + is_method, name_characters)];
    if (is_call && is_method)
        quote(&rewriter, "", source->arguments.items[0]);
    while (at && *at) {
        const char *start = at++;
        if (*start != '$')
            text_add_char(&rewriter.text, *start);
        else if (!(at = rewrite_macro(&rewriter, at)))
            ir_error(pool, source->location, E_BAD_DECLARATION,
                     "in the target's text, '%.3s' is not a macro that fits here", start);
    }
    if (is_call) {
        text_add_char(&rewriter.text, '(');
        quote_from(&rewriter, is_method);
        text_add_char(&rewriter.text, ')');
    }
    rewriter.operands.items[0] = ir_text(pool, ir_c_string(pool, text_string(&rewriter.text)));
    return IDS_OF(rewriter.operands);
}

TargetText target_text_start(Pool *pool, const IrBody *body, Ids operands)
{
    return (TargetText){.pool = pool,
                        .body = body,
                        .operands = operands,
                        .rest = ir_chars(pool, ir_operand(pool, operands.items[0], 1))};
}

static void give_chars(TargetText *text, const char *chars, size_t length)
{
    text->kind = PIECE_CHARS;
    text->chars = chars;
    text->length = (uint32_t)length;
}

static void give_property(TargetText *text, char macro, Value value)
{
    Pool *pool = text->pool;
    Id type = ir_type_of(pool, text->body, value);
    type = ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : type;
    text->kind = PIECE_TYPE;
    text->item = macro == 'S' ? ir_scalar_of(pool, type) : type;
    if (macro == 'P') {
        give_chars(text, "f", ir_scalar_kind(pool, type) != TYPE_DOUBLE);
    } else if (macro == 'N') {
        bool is_counted =
            ir_kind_is_shaped(ir_kind(pool, type)) || ir_kind(pool, type) == TYPE_ARRAY;
        const char *count =
            string_format(&pool->arena, "%d", is_counted ? (int)ir_element_count(pool, type) : 1);
        give_chars(text, count, strlen(count));
    }
}

bool target_text_next(TargetText *text)
{
    const char *at = text->rest;
    if (!*at)
        return false;
    if (at[0] != '$' || at[1] == '$') {
        size_t length = *at == '$' ? 1 : strcspn(at, "$");
        give_chars(text, at, length);
        text->rest += length + (*at == '$');
        return true;
    }
    bool has_macro = at[1] > '9';
    char *end;
    size_t index = strtoul(at + 1 + has_macro, &end, 10);
    if (*end != ';' || index >= text->operands.count)
        ir_fatal(text->pool, (Location){0}, E_BAD_MODULE_FILE, "a target's text is damaged");
    text->rest = end + 1;
    text->kind = PIECE_VALUE;
    text->item = text->operands.items[index];
    if (has_macro)
        give_property(text, at[1], text->item);
    return true;
}
