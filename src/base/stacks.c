// The Linux implementation of measuring and switching stacks.
#include "base/stacks.h"

#include "base/os.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

// A little under what a thread has by default.
enum { NEEDED_ROOM = 7 << 20, GUARD_SIZE = 256 << 10 };

typedef struct Extent {
    uintptr_t low, high;
} Extent;

typedef struct Work {
    void (*perform)(void *context);
    void *context;
} Work;

static Extent find_stack(uintptr_t here)
{
    // The C library would read /proc to answer for the first thread, at whose top this name lies.
    uintptr_t top = getauxval(AT_EXECFN);
    struct rlimit limit;
    if (!getrlimit(RLIMIT_STACK, &limit)) {
        uintptr_t size = limit.rlim_cur < LARGE_STACK_SIZE ? limit.rlim_cur : LARGE_STACK_SIZE;
        if (top - here < size)
            return (Extent){top - size, top};
    }
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    if (!pthread_getattr_np(pthread_self(), &attributes)) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    return (Extent){(uintptr_t)low, (uintptr_t)low + size};
}

// A fiber's stack lies outside its thread's, and so is taken to have none.
static bool has_room(void)
{
    static _Thread_local Extent stack;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (!stack.high)
        stack = find_stack(here);
    return here < stack.high && here > stack.low + NEEDED_ROOM;
}

static void *take_stack(Stacks *stacks)
{
    void *stack = NULL;
    for (size_t i = 0; stacks && !stack && i < MAX_IDLE_STACKS; i++)
        stack = stacks->idle[i] ? atomic_exchange(&stacks->idle[i], NULL) : NULL;
    if (!stack && (stack = os_reserve(LARGE_STACK_SIZE)))
        mprotect(stack, GUARD_SIZE, PROT_NONE);
    return stack;
}

static void give_back(Stacks *stacks, void *stack)
{
    for (size_t i = 0; stacks && i < MAX_IDLE_STACKS; i++) {
        if (atomic_compare_exchange_strong(&stacks->idle[i], &(void *){NULL}, stack))
            return;
    }
    os_unreserve(stack, LARGE_STACK_SIZE);
}

// glibc passes whole pointers through makecontext on 64-bit machines.
static void start(const Work *work)
{
    work->perform(work->context);
}

static void call_on(void *stack, const Work *work)
{
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = LARGE_STACK_SIZE};
    callee.uc_link = &caller;
    makecontext(&callee, (void (*)(void))start, 1, work);
    swapcontext(&caller, &callee);
}

bool stacks_call(Stacks *stacks, void (*work)(void *context), void *context)
{
    if (has_room()) {
        work(context);
        return true;
    }
    void *stack = take_stack(stacks);
    if (!stack)
        return false;
    call_on(stack, &(Work){work, context});
    give_back(stacks, stack);
    return true;
}

void stacks_free(Stacks *stacks)
{
    for (size_t i = 0; i < MAX_IDLE_STACKS; i++)
        os_unreserve(atomic_exchange(&stacks->idle[i], NULL), LARGE_STACK_SIZE);
}
