// What the files that parse GLSL's declarations share.
#pragma once

#include "frontend/parse/declarations.h"

// parse/layouts.c. The argument may be null.
AttributeSyntax glsl_attribute(Pool *pool, const char *name, Location location, Syntax *argument);

// stages.c
// Whether it is a qualifier such as `triangles`. Its attribute has `layout_` before that name.
bool glsl_is_stage_qualifier(const char *name, bool has_value);
// Adds one attribute of `layout(...) in;` or `out;` to those of the entry points.
void glsl_add_layout(Parser *parser, const AttributeSyntax *attribute, bool is_output);
// Returns false if the parser is not at a declaration of one of GLSL's own variables or blocks.
bool glsl_parse_redeclaration(Parser *parser, Prefix prefix);

// counters.c. Returns false if the parser is not at a `uniform atomic_uint`.
bool glsl_parse_counters(Parser *parser, Prefix prefix);
