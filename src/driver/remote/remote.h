// The shared cache: bytes by key on an HTTP(S) server, behind the local store.
//
// Whatever the server does, a request ends in a bounded time with verified bytes or with a miss.
// Any number of threads may use one Remote. Each function takes null, which is a cache that is off.
#pragma once

#include "base/diagnostics.h"
#include "base/hash.h"

typedef struct Remote Remote;

// As given. What is not given is taken from the environment, and credentials always are.
typedef struct RemoteOptions {
    const char *url, *timeout;
    bool writes;
} RemoteOptions;

// Leaves null if there is no URL, and reports settings that are wrong. Loads and sends nothing.
bool remote_open(Remote **remote, RemoteOptions options, Diagnostics *diagnostics);
void remote_close(Remote *remote);

// A key must cover the compiler's build, and nothing that differs between machines. These never
// jump to the arena's escape.
bool remote_get(Remote *remote, Hash128 key, Arena *arena, Bytes *value);
void remote_put(Remote *remote, Hash128 key, Bytes value);
// Whether a value is worth making: false if the cache is off, read-only or given up.
bool remote_writes(Remote *remote);

// Warns of the worst fault since the last call, and gives a server that was given up another try.
// No option makes that warning an error.
void remote_report(Remote *remote, Diagnostics *diagnostics);
