// Remembers which overload a call resolves to.
//
// Each module has a memo of its own. A resolution that involves only builtin types and candidates
// also goes into one table for the whole process, so that later modules and sessions start warm.
#include <stdatomic.h>
#include <string.h>

#include "base/hash.h"
#include "frontend/check/resolutions.h"

// The first probes go to a few slots beside the first records, so a small compile touches one page.
enum { FIRST_SLOT_COUNT = 1 << 7, FIRST_PROBES = 2 };
enum { SLOT_COUNT = 1 << 12, MAX_PROBES = 10, TABLE_WORDS = 1 << 18, MAX_RECORD_WORDS = 512 };

// A record is the length of its key, the key, then the answer. It is written before its slot is
// set and never changes, so readers take no lock. When the table is full, it stops growing.
// No result depends on what it holds, which is why it may be the library's one mutable global.
static struct {
    atomic_uint slots[SLOT_COUNT]; // 1 + the start of a record
    atomic_uint first_slots[FIRST_SLOT_COUNT];
    atomic_uint word_count;
    uint32_t words[TABLE_WORDS];
} table;

// Nodes in a form that means the same in every pool: a builtin node is its ID, and any other is
// this bit with its kind and `aux`, then its number of operands, then those.
#define SPELT_OUT (1u << 31)

typedef struct Record {
    uint32_t words[MAX_RECORD_WORDS];
    uint32_t count;
} Record;

static bool add_word(Record *record, uint32_t word)
{
    if (record->count == MAX_RECORD_WORDS)
        return false;
    record->words[record->count++] = word;
    return true;
}

// False if the node mentions anything that the builtin library does not declare.
static bool add_node(Record *record, const Pool *pool, Id id)
{
    const Node *node = ir_node(pool, id);
    if (ir_is_builtin(pool, id))
        return add_word(record, id);
    if (node->kind != NODE_LIST && node->kind != NODE_REFERENCE && node->kind != NODE_INTEGER &&
        node->kind != TYPE_PACK && !ir_kind_is_declared_type(node->kind))
        return false;
    bool fits = add_word(record, SPELT_OUT | (uint32_t)node->aux << 8 | node->kind) &&
                add_word(record, node->count);
    for (uint32_t i = 0; fits && i < node->count; i++)
        fits = i < ir_id_operand_count(node) ? add_node(record, pool, node->operands[i])
                                             : add_word(record, node->operands[i]);
    return fits;
}

static Id take_node(Scope *scope, const uint32_t **at)
{
    uint32_t head = *(*at)++;
    if (!(head & SPELT_OUT))
        return head;
    Node node = {.kind = (uint8_t)head, .aux = (uint16_t)(head >> 8), .count = *(*at)++};
    Id *operands = arena_take(scope->arena, node.count * sizeof(Id));
    for (uint32_t i = 0; i < node.count; i++)
        operands[i] = i < ir_id_operand_count(&node) ? take_node(scope, at) : *(*at)++;
    return ir_intern(scope->pool, node.kind, node.aux, (Ids){operands, node.count});
}

// The answer for a key, or null. `vacancy` is then where the key belongs, or null if nowhere.
static const uint32_t *find_answer(const Record *key, atomic_uint **vacancy)
{
    size_t size = key->count * sizeof(uint32_t);
    uint32_t home = (uint32_t)hash_bytes(key->words, size);
    *vacancy = NULL;
    for (uint32_t probe = 0; probe < MAX_PROBES; probe++) {
        atomic_uint *slot = probe < FIRST_PROBES
                                ? &table.first_slots[(home + probe) % FIRST_SLOT_COUNT]
                                : &table.slots[(home + probe) % SLOT_COUNT];
        uint32_t start = atomic_load_explicit(slot, memory_order_acquire);
        if (!start) {
            *vacancy = slot;
            break;
        }
        if (table.words[start - 1] == key->count &&
            memcmp(&table.words[start], key->words, size) == 0)
            return &table.words[start + key->count];
    }
    return NULL;
}

static void publish(atomic_uint *slot, const Record *record, uint32_t key_length)
{
    uint32_t length = 1 + record->count;
    if (atomic_load_explicit(&table.word_count, memory_order_relaxed) + length > TABLE_WORDS)
        return;
    uint32_t start = atomic_fetch_add_explicit(&table.word_count, length, memory_order_relaxed);
    if (start + length > TABLE_WORDS)
        return;
    table.words[start] = key_length;
    memcpy(&table.words[start + 1], record->words, record->count * sizeof(uint32_t));
    uint32_t vacant = 0;
    atomic_compare_exchange_strong_explicit(slot, &vacant, start + 1, memory_order_release,
                                            memory_order_relaxed);
}

static bool adds_constructor(Symbols *symbols, Id extension)
{
    return symbols_members(symbols, extension, ir_name(symbols->pool, WORD___init)).count;
}

void resolutions_note_extension(Checker *checker, Id extension)
{
    Pool *pool = checker->pool;
    Id type = ir_decl(pool, extension)->type;
    if (pool->builtins &&
        (ir_kind(pool, type) == TYPE_PARAMETER ||
         ir_decl_of(pool, type)->module == MODULE_BUILTIN) &&
        (unit_syntax(&checker->unit, extension)->bases.count ||
         adds_constructor(checker->symbols, extension)))
        symbols_add(checker->symbols, ir_name(pool, WORD_AT), ir_name(pool, WORD_extension),
                    extension);
}

// Builtin candidates ask only for constructors, and for conformances to builtin interfaces.
static bool may_change_resolutions(Symbols *symbols, Id extension)
{
    Pool *pool = symbols->pool;
    IR_FOR_EACH (base, ir_items(pool, symbols_decl(symbols, extension, PART_BASES)->bases)) {
        IR_FOR_EACH (facet, symbols_facets(symbols, base, 0)) {
            const Decl *container = ir_decl_of(pool, ir_operand(pool, facet, 0));
            if (container->kind == DECL_INTERFACE && container->module == MODULE_BUILTIN)
                return true;
        }
    }
    return adds_constructor(symbols, extension);
}

// Only bodies ask, as by then the bases of extensions can be checked.
static bool may_share(Scope *scope)
{
    Checker *checker = scope->checker;
    Pool *pool = scope->pool;
    if (checker->sharing || !scope->body || !pool->builtins)
        return checker->sharing == SHARING_ALLOWED;
    checker->sharing = SHARING_REFUSED;
    IR_FOR_EACH (extension, symbols_find(scope->symbols, ir_name(pool, WORD_AT),
                                         ir_name(pool, WORD_extension))) {
        if (may_change_resolutions(scope->symbols, extension))
            return false;
    }
    checker->sharing = SHARING_ALLOWED;
    return true;
}

// False if the call cannot be shared.
static bool start_record(Scope *scope, Record *record, Id key)
{
    const Unit *unit = &scope->checker->unit;
    record->count = 0;
    return add_word(record, unit->is_glsl | unit->is_glsl_source << 1) &&
           add_node(record, scope->pool, key) && may_share(scope);
}

// A literal matters through its type and its width. Any constant `int` yields in inference.
static Id argument_class(Scope *scope, const Expr *argument)
{
    Pool *pool = scope->pool;
    if (argument->is_literal)
        return ir_integer(pool, argument->type, conversion_literal_bits(pool, argument->id));
    return expr_is_int_constant(scope, argument) ? ir_int(pool, 0) : argument->type;
}

Id resolutions_key(Scope *scope, const Expr *overloads, Exprs arguments)
{
    Pool *pool = scope->pool;
    const Candidates *candidates = &overloads->candidates;
    if (!scope->checker->has_all_extensions || scope->is_in_conversion || !candidates->count ||
        (candidates->count == 1 && !ir_decl_of(pool, candidates->items[0].reference)->generics))
        return 0;
    Id *parts =
        arena_take(scope->arena, (2 + arguments.count + 2 * candidates->count) * sizeof(Id));
    uint32_t count = 1;
    parts[count++] = overloads->id;
    VEC_FOR_EACH (argument, &arguments) {
        if (!(*argument)->type)
            return 0;
        parts[count++] = argument_class(scope, *argument);
    }
    VEC_FOR_EACH (candidate, candidates) {
        parts[count++] = candidate->reference;
        int64_t step = candidate == candidates->items
                           ? 0
                           : (int64_t)candidate->distance - candidate[-1].distance;
        if (step)
            parts[count++] = ir_int(pool, step);
    }
    // Constraints say nothing about types that have no parameters.
    parts[0] = 0;
    for (uint32_t i = 1; i < count && scope->environment; i++)
        parts[0] = ir_has(pool, parts[i], NODE_HAS_PARAMETER) ? scope->environment : parts[0];
    return ir_list(pool, (Ids){parts, count});
}

static void memoize(Scope *scope, Id key, Resolution resolution)
{
    Pool *pool = scope->pool;
    map_put(&pool->arena, &scope->checker->resolved_calls, key,
            ir_list(pool, IDS(resolution.reference, ir_int(pool, resolution.candidate))));
}

Resolution resolutions_find(Scope *scope, Id key)
{
    Pool *pool = scope->pool;
    Id known = map_get(&scope->checker->resolved_calls, key);
    if (known)
        return (Resolution){ir_operand(pool, known, 0),
                            (uint32_t)ir_integer_value(pool, ir_operand(pool, known, 1))};
    Record record;
    atomic_uint *vacancy;
    const uint32_t *answer =
        start_record(scope, &record, key) ? find_answer(&record, &vacancy) : NULL;
    if (!answer)
        return (Resolution){0};
    Resolution resolution = {.candidate = *answer++};
    resolution.reference = take_node(scope, &answer);
    memoize(scope, key, resolution);
    scope->checker->shared_resolution_count++;
    return resolution;
}

void resolutions_add(Scope *scope, Id key, Resolution resolution)
{
    memoize(scope, key, resolution);
    Record record;
    atomic_uint *vacancy;
    if (!start_record(scope, &record, key) || find_answer(&record, &vacancy) || !vacancy)
        return;
    uint32_t key_length = record.count;
    if (add_word(&record, resolution.candidate) &&
        add_node(&record, scope->pool, resolution.reference))
        publish(vacancy, &record, key_length);
}
