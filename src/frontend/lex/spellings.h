// A table of the short tokens that a lexer has met, found by their characters. It spares them
// the search of the pool, and that of the macros.
#pragma once

#include "ir/pool.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// This many bytes, and one more, must be readable where a key is taken.
enum { SPELLING_SIZE = 16 };

// The characters at a place that decide its token, padded with zeros.
typedef struct SpellingKey {
    uint64_t halves[2];
} SpellingKey;

typedef struct SpellingSlot {
    SpellingKey key;
    uint64_t head; // the first half of its Token, without flags
    bool is_plain; // the preprocessor has nothing to do with it
} SpellingSlot;

typedef struct Spellings {
    SpellingSlot *slots;
    uint32_t count; // a power of two
} Spellings;

static inline uint32_t spellings_count_for(size_t text_size)
{
    return text_size < 512 ? 64 : (text_size < 8192 ? 256 : 1024);
}

static inline Spellings spellings_new(Arena *arena, size_t text_size)
{
    uint32_t count = spellings_count_for(text_size);
    return (Spellings){ARENA_ARRAY(arena, SpellingSlot, count), count};
}

// How many of the next 16 characters are letters, digits, `_` or, in a number, `.`.
static inline unsigned spelling_run(const char *at, bool is_number)
{
#ifdef __SSE2__
    // Each range is moved to the lowest signed values, so that one comparison tests it.
    typedef uint8_t Characters __attribute__((vector_size(SPELLING_SIZE)));
    typedef int8_t Signed __attribute__((vector_size(SPELLING_SIZE)));
    Characters all;
    memcpy(&all, at, sizeof all);
    Signed inside = ((Signed)((all | 32) + (128 - 'a')) < INT8_MIN + 26) |
                    ((Signed)(all + (128 - '0')) < INT8_MIN + 10) | (all == '_');
    if (is_number)
        inside |= all == '.';
    return (unsigned)__builtin_ctz(~(unsigned)_mm_movemask_epi8((__m128i)inside));
#else
    unsigned length = 0;
    for (; length < SPELLING_SIZE; length++) {
        char next = at[length];
        if ((uint8_t)((next | 32) - 'a') >= 26 && (uint8_t)(next - '0') >= 10 && next != '_' &&
            (next != '.' || !is_number))
            break;
    }
    return length;
#endif
}

// A name, a number with its dots, or one character, or two that may start one token or a comment.
static inline unsigned spelling_key_length(const char *at)
{
    enum { OPERATOR = 1, FRACTION = 2 };
    static const uint8_t firsts[256] = {['.'] = OPERATOR | FRACTION,
                                        ['<'] = OPERATOR,
                                        ['>'] = OPERATOR,
                                        ['='] = OPERATOR,
                                        ['+'] = OPERATOR,
                                        ['-'] = OPERATOR,
                                        ['&'] = OPERATOR,
                                        ['|'] = OPERATOR,
                                        ['*'] = OPERATOR,
                                        ['/'] = OPERATOR,
                                        ['%'] = OPERATOR,
                                        ['^'] = OPERATOR,
                                        ['!'] = OPERATOR,
                                        [':'] = OPERATOR,
                                        ['$'] = OPERATOR};
    static const uint8_t seconds[256] = {
        ['0' ... '9'] = FRACTION, ['.'] = OPERATOR, ['<'] = OPERATOR, ['>'] = OPERATOR,
        ['='] = OPERATOR,         ['+'] = OPERATOR, ['-'] = OPERATOR, ['&'] = OPERATOR,
        ['|'] = OPERATOR,         ['*'] = OPERATOR, ['/'] = OPERATOR, [':'] = OPERATOR,
        ['$'] = OPERATOR};
    if ((uint8_t)((*at | 32) - 'a') < 26 || *at == '_')
        return spelling_run(at, false);
    if ((uint8_t)(*at - '0') < 10)
        return spelling_run(at, true);
    return 1 + ((firsts[(uint8_t)at[0]] & seconds[(uint8_t)at[1]]) != 0);
}

static inline SpellingKey spelling_key(const char *at, size_t length)
{
    static const uint8_t masks[2 * SPELLING_SIZE] = {[0 ... SPELLING_SIZE - 1] = 0xFF};
    SpellingKey key;
    SpellingKey mask;
    memcpy(&key, at, sizeof key);
    memcpy(&mask, masks + SPELLING_SIZE - length, sizeof mask);
    return (SpellingKey){{key.halves[0] & mask.halves[0], key.halves[1] & mask.halves[1]}};
}

static inline SpellingSlot *spelling_slot(Spellings spellings, SpellingKey key)
{
    uint64_t hash = (key.halves[0] + key.halves[1] * 9) * 0x9E3779B97F4A7C15u;
    return &spellings.slots[(hash >> 48) & (spellings.count - 1)];
}

// Whether the slot has the token, given the character after the key.
static inline bool spelling_matches(const SpellingSlot *slot, SpellingKey key, char next)
{
    static const bool may_go_on[256] = {['\\'] = 1, ['"'] = 1, ['#'] = 1, [0x80 ... 0xFF] = 1};
    return slot->key.halves[0] == key.halves[0] && slot->key.halves[1] == key.halves[1] &&
           !may_go_on[(uint8_t)next];
}

// For a name that has become a macro.
static inline void spelling_forget(Spellings spellings, const Pool *pool, Id name)
{
    SpellingKey key = {0};
    if (ir_length(pool, name) < SPELLING_SIZE) {
        memcpy(&key, ir_chars(pool, name), ir_length(pool, name));
        spelling_slot(spellings, key)->is_plain = false;
    }
}
