// What the `shc` command can do, one file for each.
#pragma once

#include "driver/driver.h"

typedef struct Command {
    Strings arguments; // after the command's name
    ShcObserver observer;
    uint64_t start;
    Text output; // for the standard output
} Command;

// The run has its options and a session.
typedef bool CommandFunction(Run *run, Command *command);

CommandFunction command_compile, command_build, command_merge, command_precompile, command_inspect,
    command_cache;

// --- commands.c

// Removes the command's name, if the arguments start with one.
CommandFunction *command_choose(Strings *arguments);

typedef VEC(StagedFile) OutputFiles;

// Adds a file to write, or text for the standard output if the path is null or "-".
void command_add_output(Run *run, Command *command, OutputFiles *files, const char *path,
                        Bytes contents);
// Adds what -depfile and -stats-json ask for, and writes all of the files or none.
bool command_write(Run *run, Command *command, OutputFiles files, Strings dependencies);
// Appends the paths of the files that the command has read.
Strings command_dependencies(Run *run, Strings paths);
// Appends what -explain and -report-perf-benchmark ask for to the diagnostics.
void command_add_reports(Run *run);

// Gives the diagnostics the style that the options ask for. An action for driver_perform.
bool command_style_diagnostics(Run *run, void *observer);

// --- batches.c

// Many runs on many threads, which one run leads.
typedef struct Batch {
    Run *leader;
    Command *command;
    uint32_t count;
    bool (*work)(Run *run, struct Batch *batch, uint32_t index);
    void *context;
    bool shows_progress;
    // The rest is filled in.
    struct BatchJob *jobs;
    Mutex mutex;
    Arena arena; // for what jobs leave behind, under the mutex
    uint32_t done_count;
    uint64_t last_progress;
    Counts counts;
    Map texts;
    Strings kept_texts;
    bool ran_out_of_memory;
} Batch;

typedef struct BatchJob {
    bool succeeded;
    // Equal texts have one address.
    const char *diagnostics, *explanations;
} BatchJob;

uint32_t batch_thread_count(const Run *leader);
// Adds the jobs' counts to the leader's. The result lasts as long as the leader's action.
const Batch *batch_run(Batch plan);
// Gives the command line's options to a job, with that input and the packs, but no outputs.
void batch_inherit_options(Run *run, const Command *command, const char *input);
// A copy that lasts as long as the batch, or null if there is no memory. Takes the mutex.
const char *batch_keep(Batch *batch, const char *text);
// Appends the text to the leader's diagnostics, but for what `shown` says was appended already.
void batch_show(Run *leader, Map *shown, const char *diagnostics);

// --- packer.c

// Set `writer.arena`. The arena's escape is set while a run adds to it.
typedef struct Packer {
    PackWriter writer;
    Strings roots;  // paths in the pack are relative to the first of these that holds the file
    Strings macros; // the names of all that any setting defines, sorted
    Map modules, variants, images, choices, indexed; // to 1 + an index
    VEC(Bytes) compressed;
} Packer;

// Adds the modules, and all that they import.
bool packer_add(Packer *packer, Run *run, ModuleList modules);
