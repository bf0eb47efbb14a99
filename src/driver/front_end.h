// The front end's view of a run.
#pragma once

#include "driver/driver.h"

// Answers the front end's queries, and records them in `compiled`.
typedef struct Host {
    Run *run;
    Compiled *compiled;
    const char *name;
    Text output;          // warnings, or preprocessed source
    uint32_t quiet_until; // diagnostics before this offset are in `output`, or are an import's
    Pool *pool;           // null to have no file recorded
    VEC(SourceFile) sources;
    Map source_numbers;         // a file, to 1 + an index into `sources`
    const struct Token *tokens; // of the file being parsed, until its imports have been offered
} Host;

// The job's files are the inputs of `compiled`.
FrontendJob driver_frontend_job(Host *host);
