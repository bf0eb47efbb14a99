// What the fuzz targets share.
//
// An input is a main file, then any others, each after a line `//// NAME`. A module or a pack can
// only come last.
#pragma once

#include "base/text.h"

#include <shc.h>

enum { MAX_FUZZ_FILES = 8 };

typedef struct FuzzFiles {
    Bytes names[MAX_FUZZ_FILES], contents[MAX_FUZZ_FILES];
    size_t count;
} FuzzFiles;

// The first is named main.slang.
FuzzFiles fuzz_split(const uint8_t *data, size_t size);
// A session that sees no other files.
ShcSession *fuzz_session(const FuzzFiles *files);
// Aborts if the compiler reports a mistake of its own, or fails without saying why.
bool fuzz_link(ShcSession *session, const ShcLinkRequest *request);
uint64_t fuzz_pick(uint64_t *chance, uint64_t limit);

// Makes the checksums of all images in these bytes valid.
void fuzz_reseal(uint8_t *data, size_t size);
// Changes a few numbers in place, so that the offsets of the rest hold.
void fuzz_change_numbers(uint8_t *data, size_t size, uint64_t *chance);
// Changes one number of one record of a module file. Returns the new size, or 0 if it cannot.
size_t fuzz_change_record(uint8_t *data, size_t size, size_t room, uint64_t *chance);
// Stores the chunks of a module file plain, where they can be mutated. Returns the new size.
size_t fuzz_inflate(uint8_t *data, size_t size, size_t room);
// Uses the module or pack that ends the input: as an import if there is a main file, else as the
// program. Returns whether that links.
bool fuzz_use_image(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
