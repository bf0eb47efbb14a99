// Describes a linked program's parameters and entry points as JSON, in slangc's schema.
#pragma once

#include "ir/program.h"

// The attributes of a struct's declaration, which a link does not decode.
typedef struct AttributeSource {
    Id (*attributes_of)(void *context, Id decl);
    void *context;
} AttributeSource;

// Abandons the link on errors.
Bytes emit_reflection_in(IrProgram *program, AttributeSource source, Arena *arena);
