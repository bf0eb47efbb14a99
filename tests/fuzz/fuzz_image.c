// Fuzzes the readers of modules and packs, and all that uses what they read.
#include "harness.h"

#include <stdlib.h>
#include <string.h>

// libFuzzer's corpus fills with inputs that are refused early, so most mutations start from these.
static struct {
    Bytes inputs[1024];
    size_t count;
} linked;

static void keep(const uint8_t *data, size_t size)
{
    // The seeds come first, and stay.
    size_t half = COUNT_OF(linked.inputs) / 2;
    Bytes *slot = &linked.inputs[linked.count < half ? linked.count : half + linked.count % half];
    linked.count++;
    *slot = (Bytes){memcpy(realloc((void *)slot->data, size), data, size), size};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t chance = seed;
    size_t count = linked.count < COUNT_OF(linked.inputs) ? linked.count : COUNT_OF(linked.inputs);
    Bytes start_from = count ? linked.inputs[fuzz_pick(&chance, count)] : (Bytes){0};
    if (start_from.size && start_from.size <= room && fuzz_pick(&chance, 5))
        memcpy(data, start_from.data, size = start_from.size);
    FuzzFiles files = fuzz_split(data, size);
    size_t start = size - files.contents[files.count - 1].size;
    if (start == size)
        return LLVMFuzzerMutate(data, size, room);
    size_t length = size - start;
    size_t changed =
        fuzz_pick(&chance, 2) ? fuzz_change_record(data + start, length, room - start, &chance) : 0;
    if (changed)
        return start + changed;
    if (fuzz_pick(&chance, 20))
        length = fuzz_inflate(data + start, length, room - start);
    if (fuzz_pick(&chance, 8))
        fuzz_change_numbers(data + start, length, &chance);
    else
        length = LLVMFuzzerMutate(data + start, length, length);
    return start + length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (fuzz_use_image(data, size))
        keep(data, size);
    return 0;
}
