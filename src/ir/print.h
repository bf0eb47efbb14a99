// Writes nodes as they would appear in source, and bodies as text.
#pragma once

#include "ir/body.h"

void ir_print_node(Text *text, const Pool *pool, Id node);
// For messages. It lives as long as the pool.
const char *ir_describe(Pool *pool, Id node);
void ir_print_body(Text *text, const Pool *pool, const IrBody *body);
