// Fuzzes the readers of modules and packs, and all that uses what they read.
#include "harness.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t chance = seed;
    FuzzFiles files = fuzz_split(data, size);
    size_t start = size - files.contents[files.count - 1].size;
    if (start == size)
        return LLVMFuzzerMutate(data, size, room);
    size_t length = size - start;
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
    fuzz_use_image(data, size);
    return 0;
}
