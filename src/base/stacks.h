// Gives a call the stack that the compiler's limits assume, on whatever thread it comes.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

enum { LARGE_STACK_SIZE = 16 << 20, MAX_IDLE_STACKS = 64 };

// Stacks that are kept for the next call. All zeros is empty. Any thread may use them at any time.
typedef struct Stacks {
    _Atomic(void *) idle[MAX_IDLE_STACKS];
} Stacks;

// Calls `work` on this thread: on its own stack if that has the room, else on another. `work` must
// return. `stacks` may be null. False if there is no memory for a stack.
bool stacks_call(Stacks *stacks, void (*work)(void *context), void *context);
void stacks_free(Stacks *stacks);
