// Spreads a loop over threads.
#include "base/threads.h"

#include "base/stacks.h"

#include <sched.h>
#include <stdbool.h>

enum { MAX_THREADS = 256 };

typedef struct Range {
    uint32_t next, end;
} Range;

typedef struct Loop {
    void (*work)(void *context, uint32_t index);
    void *context;
    Mutex mutex;
    uint32_t range_count;
    Range ranges[MAX_THREADS + 1]; // what each thread has left to do
} Loop;

uint32_t threads_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : (uint32_t)CPU_COUNT(&cores);
}

// A thread that has nothing left takes the later half of the longest range.
static bool take_index(Loop *loop, Range *own, uint32_t *index)
{
    mutex_lock(&loop->mutex);
    if (own->next == own->end) {
        Range *longest = own;
        for (Range *range = loop->ranges; range < loop->ranges + loop->range_count; range++)
            longest = range->end - range->next > longest->end - longest->next ? range : longest;
        *own = (Range){longest->next + (longest->end - longest->next) / 2, longest->end};
        longest->end = own->next;
    }
    bool has_work = own->next < own->end;
    *index = own->next;
    own->next += has_work;
    mutex_unlock(&loop->mutex);
    return has_work;
}

static void work_through(Loop *loop, Range *own)
{
    for (uint32_t index; take_index(loop, own, &index);)
        loop->work(loop->context, index);
}

static void *join_in(void *argument)
{
    Loop *loop = argument;
    mutex_lock(&loop->mutex);
    Range *own = &loop->ranges[loop->range_count++];
    mutex_unlock(&loop->mutex);
    work_through(loop, own);
    return NULL;
}

void threads_for_each(uint32_t thread_count, uint32_t count,
                      void (*work)(void *context, uint32_t index), void *context)
{
    Loop loop = {work, context, .range_count = 1, .ranges = {{0, count}}};
    pthread_t threads[MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, LARGE_STACK_SIZE);
    uint32_t started = 0;
    while (started + 1 < thread_count && started + 1 < count && started < MAX_THREADS &&
           pthread_create(&threads[started], &attributes, join_in, &loop) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work_through(&loop, loop.ranges);
    while (started)
        pthread_join(threads[--started], NULL);
}
