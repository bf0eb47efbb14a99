// Runs the threads of a group on the CPU: one after another, or as fibers if they have barriers.
#include "emit/c/printer.h"

void c_add_dispatch_types(Printer *printer, Text *text)
{
    Id vector = ir_vector_type(printer->pool, c_basic_type(printer, TYPE_UINT32), 3);
    c_add(printer, text,
          "typedef struct ComputeVaryingInput {\n    %t startGroupID, endGroupID;\n"
          "} ComputeVaryingInput;\n\n"
          "typedef struct ComputeThreadVaryingInput {\n    %t groupID, groupThreadID;\n"
          "} ComputeThreadVaryingInput;\n\n"
          "typedef struct Thread {\n    %t id, group_id, group_size, group_count;\n"
          "    void *params, *globals;\n} Thread;\n\n",
          vector, vector, vector);
}

#define FOR_EACH_THREAD \
    "    for (thread.id.z = 0; thread.id.z < thread.group_size.z; thread.id.z++)\n" \
    "    for (thread.id.y = 0; thread.id.y < thread.group_size.y; thread.id.y++)\n" \
    "    for (thread.id.x = 0; thread.id.x < thread.group_size.x; thread.id.x++)"

static const char plain_runner[] =
    "static inline void run_group(void (*body)(const Thread*), Thread thread) {\n" FOR_EACH_THREAD
    "\n"
    "        body(&thread);\n"
    "}\n\n";

// A stack is only address space until it is used, and has a page below it that cannot be.
static const char fiber_runner[] =
    "#include <stdlib.h>\n"
    "#include <sys/mman.h>\n"
    "#include <ucontext.h>\n\n"
    "#ifndef SHC_FIBER_STACK_SIZE\n"
    "#define SHC_FIBER_STACK_SIZE (1 << 20)\n"
    "#endif\n\n"
    "typedef struct Fiber {\n"
    "    ucontext_t state, *scheduler;\n"
    "    void (*body)(const Thread*);\n"
    "    Thread thread;\n"
    "} Fiber;\n\n"
    "static __thread Fiber* running_fiber;\n\n"
    "static void start_fiber(void) {\n"
    "    Fiber* fiber = running_fiber;\n"
    "    fiber->body(&fiber->thread);\n"
    "    fiber->body = NULL;\n"
    "}\n\n"
    "static void wait_for_group(void) {\n"
    "    if (running_fiber) swapcontext(&running_fiber->state, running_fiber->scheduler);\n"
    "}\n\n"
    "static void run_fibers(void (*body)(const Thread*), Thread thread) {\n"
    "    size_t count = 0, left = thread.group_size.x * thread.group_size.y * "
    "thread.group_size.z;\n"
    "    size_t guard = 1 << 16, step = guard + SHC_FIBER_STACK_SIZE;\n"
    "    Fiber* fibers = (Fiber*)malloc(left * sizeof(Fiber));\n"
    "    char* stacks = (char*)mmap(NULL, left * step, PROT_READ | PROT_WRITE,\n"
    "                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);\n"
    "    if (!fibers || stacks == MAP_FAILED) abort();\n"
    "    ucontext_t scheduler;\n" FOR_EACH_THREAD " {\n"
    "        Fiber* fiber = &fibers[count];\n"
    "        char* stack = stacks + count++ * step;\n"
    "        mprotect(stack, guard, PROT_NONE);\n"
    "        getcontext(&fiber->state);\n"
    "        fiber->state.uc_stack.ss_sp = stack + guard;\n"
    "        fiber->state.uc_stack.ss_size = SHC_FIBER_STACK_SIZE;\n"
    "        fiber->state.uc_link = fiber->scheduler = &scheduler;\n"
    "        fiber->body = body;\n"
    "        fiber->thread = thread;\n"
    "        makecontext(&fiber->state, start_fiber, 0);\n"
    "    }\n"
    "    for (size_t i = 0; left; i = (i + 1) % count) {\n"
    "        if (!fibers[i].body) continue;\n"
    "        running_fiber = &fibers[i];\n"
    "        swapcontext(&scheduler, &fibers[i].state);\n"
    "        left -= !fibers[i].body;\n"
    "    }\n"
    "    running_fiber = NULL;\n"
    "    munmap(stacks, count * step);\n"
    "    free(fibers);\n"
    "}\n\n";

const char *c_group_runner(Printer *printer, bool has_barriers)
{
    if (!printer->has_runner[has_barriers])
        text_add(&printer->helpers, has_barriers ? fiber_runner : plain_runner);
    printer->has_runner[has_barriers] = true;
    printer->has_dispatch = true;
    return has_barriers ? "run_fibers" : "run_group";
}

void c_wait_for_group(Printer *printer)
{
    if (!printer->is_cuda)
        c_group_runner(printer, true);
    c_line(printer, printer->is_cuda ? "__syncthreads();" : "wait_for_group();");
}
