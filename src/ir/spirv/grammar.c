// Searches the tables of SPIR-V's grammar.
#include "ir/spirv/grammar.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *name, const void *entry)
{
    return strcmp(name, spirv_text + ((const SpirvEntry *)entry)->name);
}

const SpirvEntry *spirv_entry_named(const char *name)
{
    return bsearch(name, spirv_entries, spirv_entry_count, sizeof(SpirvEntry), compare_names);
}

const SpirvEntry *spirv_instruction_numbered(uint32_t opcode)
{
    for (const SpirvEntry *entry = spirv_entries; entry < spirv_entries + spirv_entry_count;
         entry++) {
        if (entry->value == opcode && strncmp(spirv_text + entry->name, "Op", 2) == 0)
            return entry;
    }
    return NULL;
}

const char *spirv_extension_of(uint32_t capability, uint32_t minor_version)
{
    for (uint32_t i = 0; i < spirv_extension_count; i++) {
        const SpirvExtension *extension = &spirv_extensions[i];
        if (extension->capability >= capability)
            return extension->capability == capability &&
                           minor_version < extension->core_minor_version
                       ? spirv_text + extension->name
                       : NULL;
    }
    return NULL;
}
