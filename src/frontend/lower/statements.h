// What the files that lower statements share.
#pragma once

#include "frontend/lower/lower.h"

// statements.c
// Pop it with `body->targets.count--`.
void lower_push_target(Scope *scope, const Statement *statement, Value construct, IrOp continue_op,
                       Value continue_construct);
// Ends the region with an error that only a link which reaches it reports.
void lower_refusal(Scope *scope, const Statement *statement, const char *message);

// switches.c
void lower_switch(Scope *scope, const Statement *statement);
