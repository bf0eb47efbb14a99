// The final link: from module images and entry points to a concrete program with its bindings.
#pragma once

#include "base/timers.h"
#include "finallink/choices/options.h"
#include "finallink/interface/options.h"
#include "ir/targets.h"
#include "symbols/symbols.h"

typedef struct EntryPointRequest {
    const char *name;
    IrStage stage; // STAGE_NONE to take it from `[shader]`
} EntryPointRequest;

typedef struct LinkOptions {
    VEC(EntryPointRequest) entry_points; // if there are none, all functions marked `[shader]`
    VEC(const char *) capabilities;      // of the target, as the options name them
    IrTarget target;
    bool ignores_capabilities, restricts_capabilities;
    uint32_t optimization_level;
    bool is_precise; // the sign of a floating-point zero is kept
    Choices choices;
    InterfaceOptions interface;
    bool dumps_ir;
    bool reports_checkpoints; // the values that backward derivatives keep
    bool validates_ir;        // after every pass
} LinkOptions;

typedef struct LinkCounts {
    uint32_t symbols_total, symbols_decoded, witness_entries_cloned, autodiff_symbols_decoded;
} LinkCounts;

typedef struct LinkJob {
    const Module *const *modules; // those that may hold entry points
    uint32_t module_count;
    const LinkOptions *options;
    Timers *timers;
    LinkCounts *counts; // added to
} LinkJob;

// The program lives in the pool. Abandons the link on errors.
void finallink_run(Symbols *symbols, const LinkJob *job, IrProgram *program);
