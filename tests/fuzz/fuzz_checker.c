// Fuzzes the checker with changed words and statements, most of which keep the syntax. What it
// accepts is linked, with the IR validated after each pass.
#include "harness.h"

#include <ctype.h>
#include <string.h>

static const char *const words[] = {
    "int",
    "uint",
    "float",
    "half",
    "double",
    "bool",
    "void",
    "float3",
    "int2",
    "float2x2",
    "uint64_t",
    "int8_t",
    "This",
    "this",
    "0",
    "1",
    "-1",
    "2.5",
    "4294967295",
    "true",
    "none",
    "nullptr",
    "{}",
    "\"text\"",
    "int[2]",
    "float[]",
    "Texture2D",
    "RWStructuredBuffer<int>",
    "Optional<int>",
    "Tuple<int, float>",
    "Ptr<int>",
    "IArithmetic",
    "IDifferentiable",
    "DifferentialPair<float>",
    "static",
    "const",
    "inout",
    "out",
    "uniform",
    "extern",
    "groupshared",
    "no_diff",
    "each",
    "expand",
    "struct",
    "interface",
    "enum",
    "extension",
    "return",
    "break",
    "continue",
    "discard",
    "let",
    "var",
};

typedef struct Span {
    size_t start, end;
} Span;

static bool is_word(uint8_t character)
{
    return isalnum(character) || character == '_';
}

static Span word_at(const uint8_t *data, size_t size, size_t at)
{
    while (at < size && !is_word(data[at]))
        at++;
    Span span = {at, at};
    while (span.start && is_word(data[span.start - 1]))
        span.start--;
    while (span.end < size && is_word(data[span.end]))
        span.end++;
    return span;
}

// From after one of the characters `before` to one of `after`, with its brackets balanced.
static Span phrase_at(const uint8_t *data, size_t size, size_t at, const char *before,
                      const char *after)
{
    while (at && !strchr(before, data[at - 1]))
        at--;
    Span span = {at, at};
    for (int depth = 0; span.end < size && (depth || !strchr(after, data[span.end])); span.end++) {
        depth += (data[span.end] == '(' || data[span.end] == '{' || data[span.end] == '[') -
                 (data[span.end] == ')' || data[span.end] == '}' || data[span.end] == ']');
        if (depth < 0)
            break;
    }
    return span;
}

static Span span_at(const uint8_t *data, size_t size, size_t at, uint64_t kind)
{
    if (kind == 0)
        return phrase_at(data, size, at, ";{}", ";");
    if (kind == 1)
        return phrase_at(data, size, at, "=(,[", ";,");
    return word_at(data, size, at);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t chance = seed;
    uint64_t kind = fuzz_pick(&chance, 6);
    if (!size || !fuzz_pick(&chance, 30))
        return LLVMFuzzerMutate(data, size, room);
    Span target = span_at(data, size, fuzz_pick(&chance, size), kind);
    Span source = span_at(data, size, fuzz_pick(&chance, size), kind);
    char text[512];
    size_t length = source.end - source.start;
    if (length > sizeof text || !fuzz_pick(&chance, 8))
        length = 0;
    memcpy(text, data + source.start, length);
    if (kind && !fuzz_pick(&chance, 3))
        length = (size_t)(stpcpy(text, words[fuzz_pick(&chance, COUNT_OF(words))]) - text);
    if (length < sizeof text && !fuzz_pick(&chance, 6)) {
        text[length++] = (kind ? "    .+" : ";;;;;;")[fuzz_pick(&chance, 6)];
        target.end = target.start;
    }
    size_t new_size = size - (target.end - target.start) + length;
    if (new_size > room)
        return size;
    memmove(data + target.start + length, data + target.end, size - target.end);
    memcpy(data + target.start, text, length);
    return new_size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *const settings[][5] = {{"-validate-ir"},
                                       {"-validate-ir", "-O0", "-g2"},
                                       {"-validate-ir", "-target", "c"},
                                       {"-validate-ir", "-target", "cuda"}};
    FuzzFiles files = fuzz_split(data, size);
    ShcSession *session = fuzz_session(&files);
    ShcLinkRequest request = {.file = "main.slang", .flags = settings[0], .wants_reflection = true};
    bool is_accepted = fuzz_link(session, &request);
    for (size_t i = 1; is_accepted && i < COUNT_OF(settings); i++) {
        request.flags = settings[i];
        fuzz_link(session, &request);
    }
    shc_session_free(session);
    return 0;
}
