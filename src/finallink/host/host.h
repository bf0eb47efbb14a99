// The interface of a program for CUDA or the CPU to its host. Resources are plain data there, so
// the globals are one struct, and so are the uniform parameters of each entry point.
#pragma once

#include "finallink/finallink.h"

typedef struct Link Link;

// --- exports.c

// Adds `[CudaKernel]`, `[CudaDeviceExport]` and `export __extern_cpp` functions after the entry
// points, as more of them, so that the steps of the link treat them alike.
void link_add_exports(Link *link);
// Moves those to the program's `exports`.
void link_set_exports_apart(Link *link);

// --- imports.c

// The instance of a function without a definition, if the host has one for it; else 0.
Id link_import_from_host(Link *link, Id reference);

// --- parameters.c

// Gives each uniform parameter its `buffer` and `position`. Its variable, which code goes on
// naming, becomes a descriptor whose `binding` is the parameter's index in the program.
void link_bind_host_parameters(Link *link);
