// Finds the name that a misspelt one was meant to be: the nearest known spelling that resolves.
#include "frontend/rules/rules.h"

#include <ctype.h>
#include <string.h>

// The search reads every spelling, so only the first few errors get it.
enum { MAX_SUGGESTED_LENGTH = 63, MAX_SUGGESTIONS = 20 };

typedef struct Search {
    Scope *scope;
    Id owner, name, best;
    uint32_t best_distance;
} Search;

static uint32_t smaller(uint32_t first, uint32_t second)
{
    return first < second ? first : second;
}

// A change of case costs 1; adding, dropping, replacing or swapping characters costs 2.
static uint32_t edit_distance(const char *one, uint32_t one_length, const char *other,
                              uint32_t other_length)
{
    uint32_t rows[3][MAX_SUGGESTED_LENGTH + 1];
    for (uint32_t i = 0; i <= one_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        for (uint32_t j = 0; j <= other_length; j++) {
            if (!i || !j) {
                row[j] = 2 * (i + j);
                continue;
            }
            unsigned char left = (unsigned char)one[i - 1];
            unsigned char right = (unsigned char)other[j - 1];
            uint32_t replaced = above[j - 1] + (left != right) + (tolower(left) != tolower(right));
            row[j] = smaller(replaced, smaller(above[j], row[j - 1]) + 2);
            if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1])
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 2);
        }
    }
    return rows[one_length % 3][other_length];
}

static bool resolves(const Search *search, Id name)
{
    Scope *scope = search->scope;
    Candidates found = {0};
    if (!search->owner && scope->locals && map_get(&scope->locals->by_name, name))
        return true;
    if (!search->owner)
        lookup_name(scope, name, (Location){0}, &found);
    else if (ir_kind(scope->pool, search->owner) == NODE_NAMESPACE)
        lookup_in_namespace(scope, search->owner, name, &found);
    else
        lookup_member(scope, search->owner, NULL, name, &found);
    return found.count &&
           check_is_visible(scope, ir_operand(scope->pool, found.items[0].reference, 0));
}

static void consider(Search *search, Id other)
{
    const Pool *pool = search->scope->pool;
    uint32_t length = ir_length(pool, search->name);
    if (ir_kind(pool, other) != NODE_STRING || other == search->name)
        return;
    uint32_t other_length = ir_length(pool, other);
    if (other_length > MAX_SUGGESTED_LENGTH || other_length + 2 < length ||
        other_length > length + 2)
        return;
    uint32_t distance =
        edit_distance(ir_chars(pool, search->name), length, ir_chars(pool, other), other_length);
    bool is_better = distance < search->best_distance ||
                     (distance == search->best_distance && search->best &&
                      strcmp(ir_chars(pool, other), ir_chars(pool, search->best)) < 0);
    if (is_better && resolves(search, other)) {
        search->best = other;
        search->best_distance = distance;
    }
}

const char *rules_suggest(Scope *scope, Id owner, Id name)
{
    Pool *pool = scope->pool;
    uint32_t length = ir_length(pool, name);
    Id missing = ir_intern(pool, NODE_NAMESPACE, 0,
                           IDS(pool->known->root_namespace, ir_name(pool, WORD___unimplemented)));
    if (!owner && !scope->is_quiet && symbols_find(scope->symbols, missing, name).count)
        return "; shc does not implement this part of Slang's library";
    if (scope->is_quiet || !pool->builtins || length > MAX_SUGGESTED_LENGTH ||
        pool->diagnostics->error_count >= MAX_SUGGESTIONS)
        return "";
    Search search = {scope, owner, name, 0, length < 3 ? 2 : (length < 7 ? 3 : 5)};
    const InternTable interned = pool->interned; // the search may replace it
    for (uint32_t i = 0; i < interned.capacity; i++)
        consider(&search, interned.slots[i].node);
    const BuiltinTable *builtin = &pool->builtins->tables[INTERN_STRINGS];
    for (uint32_t i = 0; i < builtin->capacity; i++)
        consider(&search, builtin->slots[i] & BUILTIN_ID_MASK);
    return search.best
               ? string_format(scope->arena, "; did you mean '%s'?", ir_chars(pool, search.best))
               : "";
}
