// Spreads a loop over threads.
#include "base/threads.h"

#include <sched.h>
#include <stdatomic.h>

enum { MAX_THREADS = 256, STACK_SIZE = 16 << 20 };

typedef struct Loop {
    atomic_uint next;
    uint32_t count;
    void (*work)(void *context, uint32_t index);
    void *context;
} Loop;

uint32_t threads_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : (uint32_t)CPU_COUNT(&cores);
}

static void *take_turns(void *argument)
{
    Loop *loop = argument;
    for (uint32_t index; (index = loop->next++) < loop->count;)
        loop->work(loop->context, index);
    return NULL;
}

void threads_for_each(uint32_t thread_count, uint32_t count,
                      void (*work)(void *context, uint32_t index), void *context)
{
    Loop loop = {0, count, work, context};
    pthread_t threads[MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    uint32_t started = 0;
    while (started + 1 < thread_count && started + 1 < count && started < MAX_THREADS &&
           pthread_create(&threads[started], &attributes, take_turns, &loop) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    take_turns(&loop);
    while (started)
        pthread_join(threads[--started], NULL);
}
