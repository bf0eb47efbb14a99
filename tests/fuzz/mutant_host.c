// mutant-host COUNT INPUT...: uses that many variations of each input of the image fuzzer, always
// the same ones. The one in use is in the file `mutant`, where a crash leaves it. A count of 0 uses
// each input as it is.
#include "base/os.h"
#include "harness.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROOM = 1 << 20 };

int main(int argument_count, char **arguments)
{
    static uint8_t sound[ROOM];
    static uint8_t mutant[ROOM];
    Arena arena = {0};
    int last = creat("mutant", 0666);
    long accepted_count = 0;
    for (int i = 2; i < argument_count; i++) {
        Bytes input;
        if (os_read_file(&arena, arguments[i], &input) || input.size > ROOM)
            return 2;
        FuzzFiles files = fuzz_split(memcpy(sound, input.data, input.size), input.size);
        size_t start = input.size - files.contents[files.count - 1].size;
        size_t size = start + fuzz_inflate(sound + start, input.size - start, ROOM - start);
        long count = strtol(arguments[1], NULL, 10);
        uint64_t chance = (uint64_t)count;
        if (!count)
            accepted_count += fuzz_use_image(sound, size);
        for (; count > 0; count--) {
            uint8_t *image = (uint8_t *)memcpy(mutant, sound, size) + start;
            size_t changed =
                count % 2 ? fuzz_change_record(image, size - start, ROOM - start, &chance) : 0;
            if (!changed)
                fuzz_change_numbers(image, size - start, &chance);
            size_t whole = changed ? start + changed : size;
            if (pwrite(last, mutant, whole, 0) != (ssize_t)whole || ftruncate(last, (off_t)whole))
                return 2;
            accepted_count += fuzz_use_image(mutant, whole);
        }
    }
    printf("%ld linked\n", accepted_count);
    arena_free(&arena);
    return close(last);
}
