// Threads and their locks.
#pragma once

#include <pthread.h>
#include <stdint.h>

// All zeros is an unlocked mutex, and a condition that nobody awaits.
typedef pthread_mutex_t Mutex;
typedef pthread_cond_t Condition;

static inline void mutex_lock(Mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

static inline void mutex_unlock(Mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

static inline void condition_await(Condition *condition, Mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

static inline void condition_announce(Condition *condition)
{
    pthread_cond_broadcast(condition);
}

uint32_t threads_core_count(void);
// Calls `work` once for each index below `count`, on up to `thread_count` threads, the caller's
// among them. Each takes long runs of neighbouring indices. Returns when all is done.
void threads_for_each(uint32_t thread_count, uint32_t count,
                      void (*work)(void *context, uint32_t index), void *context);
