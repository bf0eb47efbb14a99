// Decides the cases of `__target_switch`, from the capabilities that the options name.
#include "finallink/link.h"

#include <string.h>

enum { DEFAULT_MINOR_VERSION = 5, DEMOTING_MINOR_VERSION = 6 };

// The 5 of `spirv_1_5`; -1 if the name is not of a version.
static int version_named(const char *name)
{
    name += name[0] == '_';
    if (strcmp(name, "spirv_latest") == 0)
        return DEMOTING_MINOR_VERSION;
    return string_starts_with(name, "spirv_1_") && name[8] && !name[9] ? name[8] - '0' : -1;
}

static bool is_demotion(const char *name)
{
    return strcmp(name, "SPV_EXT_demote_to_helper_invocation") == 0 ||
           string_starts_with(name, "spvDemoteToHelperInvocation");
}

bool link_target_is(const Link *link, const char *name)
{
    int version = DEFAULT_MINOR_VERSION;
    VEC_FOR_EACH (capability, &link->options->capabilities) {
        if (version_named(*capability) >= 0)
            version = version_named(*capability);
        else if (strcmp(*capability, name) == 0 || (is_demotion(*capability) && is_demotion(name)))
            return string_starts_with(name, "spv") || string_starts_with(name, "SPV_");
    }
    if (is_demotion(name))
        return version >= DEMOTING_MINOR_VERSION;
    return strcmp(name, "spirv") == 0 ||
           (version_named(name) >= 0 && version_named(name) <= version);
}
