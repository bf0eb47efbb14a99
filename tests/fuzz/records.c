// Mutates one record of a module by what its numbers mean, so that most mutants get past the
// decoder. serialize/records.h gives the layout.
#include "serialize/records.h"

#include "harness.h"
#include "ir/opcodes.h"
#include "serialize/image.h"

#include <string.h>

typedef enum Meaning {
    MEANS_KEY, // eight bytes, which stay
    MEANS_BYTE,
    MEANS_LENGTH, // also stays
    MEANS_TAG,
    MEANS_OPCODE,
    MEANS_NUMBER,
    MEANS_BITS,
    MEANS_RECORD,
    MEANS_OPERAND,
} Meaning;

typedef struct Number {
    uint64_t value;
    Meaning meaning;
} Number;

typedef struct Mutator {
    Arena arena;
    ImageInflater inflater;
    Image image;
    uint64_t *chance;
    ImageCursor cursor;
    VEC(Number) numbers;
    uint32_t count_at; // which of them counts those after it, or 0
} Mutator;

static uint64_t pick(const Mutator *mutator, uint64_t limit)
{
    return fuzz_pick(mutator->chance, limit);
}

static uint64_t take(Mutator *mutator, Meaning meaning)
{
    ImageCursor *cursor = &mutator->cursor;
    uint64_t value = 0;
    if (meaning == MEANS_BYTE || meaning == MEANS_OPCODE) {
        cursor->has_failed |= cursor->at == cursor->end;
        value = cursor->has_failed ? 0 : *cursor->at++;
    } else {
        value = meaning == MEANS_KEY ? image_get_key(cursor) : image_get_number(cursor);
    }
    VEC_PUSH(&mutator->arena, &mutator->numbers, {value, meaning});
    return value;
}

static void take_many(Mutator *mutator, Meaning meaning, uint64_t count)
{
    while (count-- && !mutator->cursor.has_failed)
        take(mutator, meaning);
}

static void take_instruction(Mutator *mutator)
{
    take(mutator, MEANS_OPCODE);
    uint64_t shape = take(mutator, MEANS_BYTE);
    take_many(mutator, MEANS_RECORD, shape & SHAPE_HAS_TYPE);
    take_many(mutator, MEANS_LENGTH,
              (uint64_t)__builtin_popcountll(shape &
                                             (SHAPE_HAS_FILE | SHAPE_HAS_LINE | SHAPE_HAS_COLUMN)));
    uint64_t count = shape >> SHAPE_COUNT_SHIFT;
    take_many(mutator, MEANS_OPERAND,
              count == SHAPE_LONG_COUNT ? take(mutator, MEANS_LENGTH) : count);
}

static ImageCursor record_at(Mutator *mutator, uint64_t record)
{
    const Image *image = &mutator->image;
    uint32_t offset = 0;
    const char *entry = image_read(image, &mutator->inflater,
                                   image->header.sections.directory + (uint32_t)record * 4, 4);
    if (!entry || !record || record >= image->header.sections.record_count)
        return (ImageCursor){.has_failed = true};
    memcpy(&offset, entry, sizeof offset);
    return offset < image->header.sections.stream_size
               ? image_record_at(image, &mutator->inflater, offset)
               : (ImageCursor){.has_failed = true};
}

// Returns false for a record with nothing to change.
static bool take_record(Mutator *mutator, uint64_t record)
{
    mutator->cursor = record_at(mutator, record);
    mutator->numbers.count = mutator->count_at = 0;
    uint64_t tag = take(mutator, MEANS_TAG);
    if (tag == NODE_STRING || tag >= RECORD_EXTERNAL)
        return false;
    if (tag == NODE_DECL) {
        take_many(mutator, MEANS_KEY, 3);
        take_many(mutator, MEANS_NUMBER, 3);
        take(mutator, MEANS_BITS);
        take(mutator, MEANS_NUMBER);
#define X(field, part) take(mutator, MEANS_RECORD);
        RECORD_DECL_PARTS(X)
#undef X
        take_many(mutator, MEANS_RECORD, 3);
    } else if (tag == NODE_BODY) {
        uint64_t count = take(mutator, MEANS_LENGTH);
        take(mutator, MEANS_LENGTH);
        while (count-- && !mutator->cursor.has_failed)
            take_instruction(mutator);
    } else {
        if (tag == RECORD_ENTRY)
            take_many(mutator, MEANS_KEY, 2);
        else
            take(mutator, tag == NODE_FIELD ? MEANS_BITS : MEANS_NUMBER);
        mutator->count_at = tag == NODE_INTEGER || tag == NODE_FLOAT ? 0 : mutator->numbers.count;
        take_many(mutator, MEANS_RECORD, take(mutator, MEANS_LENGTH));
        take_many(mutator, MEANS_NUMBER, tag == NODE_INTEGER);
    }
    return !mutator->cursor.has_failed;
}

// Kinds that can often stand for one another have the same.
static uint64_t family_of(Mutator *mutator, uint64_t record)
{
    ImageCursor cursor = record_at(mutator, record);
    uint64_t tag = image_get_number(&cursor);
    if (tag == RECORD_EXTERNAL || tag == NODE_DECL)
        return NODE_DECL;
    if (tag >= TYPE_ERROR && tag < NODE_KIND_COUNT)
        return TYPE_ERROR;
    return tag >= NODE_INTEGER && tag <= NODE_EXPRESSION ? NODE_INTEGER : tag;
}

static uint64_t other_record(Mutator *mutator, uint64_t record)
{
    enum { TRIES = 40 };
    uint64_t family = family_of(mutator, record);
    uint64_t other = 0;
    for (uint64_t left = pick(mutator, 12) ? TRIES : pick(mutator, 2); left; left--) {
        other = pick(mutator, mutator->image.header.sections.record_count);
        if (!record || family_of(mutator, other) == family)
            break;
    }
    return other;
}

static uint64_t other_value(Mutator *mutator, Number number)
{
    static const uint64_t edges[] = {255, 65535, INT32_MAX, UINT32_MAX, 1ull << 63, UINT64_MAX};
    switch (number.meaning) {
    case MEANS_TAG:
        return pick(mutator, NODE_KIND_COUNT);
    case MEANS_OPCODE:
        return pick(mutator, pick(mutator, 2) ? IR_ADD : IR_OP_COUNT);
    case MEANS_BITS:
        return number.value ^ 1ull << pick(mutator, 31);
    case MEANS_RECORD:
        return other_record(mutator, number.value);
    case MEANS_OPERAND:
        if (pick(mutator, 5) ? number.value & 1 : !(number.value & 1))
            return 2 * (1 + pick(mutator, 1 + pick(mutator, 40))) + 1;
        return 2 * other_record(mutator, number.value & 1 ? 0 : number.value / 2);
    default:
        return pick(mutator, 6) ? pick(mutator, pick(mutator, 6) ? 18 : IR_OP_COUNT)
                                : edges[pick(mutator, COUNT_OF(edges))];
    }
}

static bool change_number(Mutator *mutator)
{
    uint32_t at = (uint32_t)pick(mutator, mutator->numbers.count);
    Number *number = &mutator->numbers.items[at];
    if (at && at == mutator->count_at) { // one operand more, or one less
        bool grows = !number->value || pick(mutator, 2);
        Number last = {other_record(mutator, VEC_LAST(&mutator->numbers).value), MEANS_RECORD};
        number->value += grows ? 1 : UINT64_MAX;
        if (grows)
            VEC_PUSH(&mutator->arena, &mutator->numbers, last);
        else
            mutator->numbers.count--;
        return true;
    }
    if (number->meaning <= MEANS_LENGTH)
        return false;
    uint64_t before = number->value;
    number->value = other_value(mutator, *number);
    return number->value != before;
}

// The module, with the changed record added after all others.
static Bytes with_record(Mutator *mutator, uint64_t record, const char *stream)
{
    Text changed = {.arena = &mutator->arena};
    VEC_FOR_EACH (number, &mutator->numbers) {
        if (number->meaning == MEANS_KEY)
            text_append(&changed, (const char *)&number->value, sizeof number->value);
        else if (number->meaning == MEANS_BYTE || number->meaning == MEANS_OPCODE)
            text_append(&changed, &(char){(char)number->value}, 1);
        else
            image_put_number(&changed, number->value);
    }
    text_append(&changed, (const char *)mutator->cursor.at,
                (size_t)(mutator->cursor.end - mutator->cursor.at));
    ImageSections sections = mutator->image.header.sections;
    uint32_t offset = sections.directory;
    Text whole = {.arena = &mutator->arena};
    text_append(&whole, stream, offset);
    image_put_bytes(&whole, text_bytes(&changed));
    uint32_t growth = whole.count - offset;
    text_append(&whole, stream + offset, sections.stream_size - offset);
    sections.directory += growth;
    sections.table += growth;
    sections.uses += growth;
    sections.summary += growth;
    memcpy(whole.items + sections.directory + record * 4, &offset, sizeof offset);
    return image_pack(&mutator->arena, text_bytes(&whole), sections, false);
}

// Longer records are chosen more often.
static Bytes mutant_of(Mutator *mutator, Bytes file)
{
    enum { TRIES = 2000, LONG_RECORD = 96 };
    if (image_open(&mutator->image, &mutator->arena, file, &mutator->inflater))
        return (Bytes){0};
    ImageSections sections = mutator->image.header.sections;
    const char *stream = image_read(&mutator->image, &mutator->inflater, 0, sections.stream_size);
    if (!stream || !sections.record_count ||
        sections.directory + sections.record_count * 4ull > sections.stream_size)
        return (Bytes){0};
    for (int i = 0; i < TRIES; i++) {
        uint64_t record = pick(mutator, sections.record_count);
        ImageCursor cursor = record_at(mutator, record);
        if (!cursor.has_failed && pick(mutator, LONG_RECORD) < (uint64_t)(cursor.end - cursor.at) &&
            take_record(mutator, record) && change_number(mutator))
            return with_record(mutator, record, stream);
    }
    return (Bytes){0};
}

size_t fuzz_change_record(uint8_t *data, size_t size, size_t room, uint64_t *chance)
{
    Mutator mutator = {.chance = chance};
    fuzz_reseal(data, size);
    Bytes mutant = mutant_of(&mutator, (Bytes){(const char *)data, size});
    size = mutant.size <= room ? mutant.size : 0;
    if (size)
        memcpy(data, mutant.data, size);
    image_inflater_free(&mutator.inflater);
    arena_free(&mutator.arena);
    return size;
}
