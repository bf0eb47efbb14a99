// Mutates and uses modules and packs.
#include "harness.h"
#include "serialize/image.h"

#include <stdlib.h>
#include <string.h>

static const char magic[8] = "SHCMOD\r\n";

void fuzz_reseal(uint8_t *data, size_t size)
{
    uint8_t *end = data + size;
    for (uint8_t *start = data; (start = memmem(start, (size_t)(end - start), magic, sizeof magic));
         start++) {
        ImageHeader header;
        size_t rest = (size_t)(end - start);
        if (rest < sizeof header)
            break;
        memcpy(&header, start, sizeof header);
        size_t at = sizeof header;
        for (size_t done = 0; done < header.sections.stream_size; done += IMAGE_CHUNK_SIZE) {
            struct {
                uint32_t offset, size;
                uint64_t checksum;
            } chunk;
            if (at + sizeof chunk > rest)
                break;
            memcpy(&chunk, start + at, sizeof chunk);
            if ((size_t)chunk.offset + chunk.size <= rest)
                chunk.checksum = hash_bytes(start + chunk.offset, chunk.size);
            memcpy(start + at, &chunk, sizeof chunk);
            at += sizeof chunk;
        }
        header.checksum = hash_bytes(&header, offsetof(ImageHeader, checksum));
        memcpy(start, &header, sizeof header);
    }
}

void fuzz_change_numbers(uint8_t *data, size_t size, uint64_t *chance)
{
    // The tables after the records are mostly hashes.
    ImageHeader header;
    if (size > sizeof header &&
        !memcmp(memcpy(&header, data, sizeof header), magic, sizeof magic) &&
        header.sections.directory < size - sizeof header && fuzz_pick(chance, 8))
        size = sizeof header + header.sections.directory;

    for (uint64_t count = fuzz_pick(chance, 3) ? 1 : 2; count; count--) {
        size_t at = fuzz_pick(chance, size);
        // Most large bytes are parts of hashes, and most zeros are empty slots.
        for (int tries = 0; tries < 4 && (data[at] >= 0x80 || (!data[at] && tries < 1)); tries++)
            at = fuzz_pick(chance, size);
        const uint64_t choices[] = {0,
                                    data[at] + 1,
                                    data[at] - 1,
                                    data[at] + 2,
                                    data[at] - 2,
                                    fuzz_pick(chance, 16),
                                    fuzz_pick(chance, 128),
                                    fuzz_pick(chance, 128),
                                    fuzz_pick(chance, 256),
                                    data[fuzz_pick(chance, size)]};
        data[at] = (uint8_t)choices[fuzz_pick(chance, COUNT_OF(choices))];
    }
}

size_t fuzz_inflate(uint8_t *data, size_t size, size_t room)
{
    Arena arena = {0};
    ImageInflater inflater = {0};
    Image image;
    ImageHeader header = {0};
    memcpy(&header, data, size < sizeof header ? size : sizeof header);
    Bytes stream = {NULL, header.sections.stream_size};
    if (stream.size > size && stream.size < room &&
        !image_open(&image, &arena, (Bytes){(const char *)data, size}, &inflater))
        stream.data = image_read(&image, &inflater, 0, stream.size);
    Bytes plain = stream.data ? image_pack(&arena, stream, header.sections, false) : (Bytes){0};
    if (plain.size && plain.size <= room) {
        memcpy(data, plain.data, plain.size);
        size = plain.size;
    }
    image_inflater_free(&inflater);
    arena_free(&arena);
    return size;
}

bool fuzz_use_image(const uint8_t *data, size_t size)
{
    uint8_t *sealed = memcpy(malloc(size + 1), data, size);
    fuzz_reseal(sealed, size);
    FuzzFiles files = fuzz_split(sealed, size);
    Bytes name = files.names[files.count - 1];
    char *path = strndup(name.data, name.size);
    ShcSession *session = fuzz_session(&files);
    ShcLinkRequest request = {.file = files.contents[0].size ? "main.slang" : path,
                              .wants_reflection = true};
    if (string_ends_with(path, ".shcpack")) {
        Bytes pack = files.contents[files.count - 1];
        shc_result_free(shc_session_add_pack(session, pack.data, pack.size));
        request.file = files.contents[0].size ? request.file : NULL;
        request.entry = "main";
    }
    bool links = files.count > 1 && fuzz_link(session, &request);
    // The size of an input does not change as it is mutated.
    static const char *const others[][3] = {{"-O0", "-g2"}, {"-target", "c"}, {"-target", "cuda"}};
    if (links) {
        request.flags = others[size % COUNT_OF(others)];
        fuzz_link(session, &request);
    }
    shc_session_free(session);
    free(path);
    free(sealed);
    return links;
}
