// SPIRV-Tools, which is loaded only when a compile needs it.
#pragma once

#include "base/diagnostics.h"
#include "emit/downstream/plugin.h"

// Null after reporting that the plugin is missing.
SpirvTools *downstream_load(Diagnostics *diagnostics);
// Replaces `code`, which is aligned to 4 bytes, with the result, in the arena of the diagnostics.
bool downstream_run(Diagnostics *diagnostics, SpirvToolsTask task, Bytes *code);
