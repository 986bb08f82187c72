#include "base/parallel.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct tasks {
    void (*run)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

unsigned fg_parallel_cpus(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (unsigned)CPU_COUNT(&allowed);
}

static void *work(void *argument)
{
    struct tasks *tasks = argument;
    for (size_t index; (index = atomic_fetch_add(&tasks->next, 1)) < tasks->count;)
        tasks->run(tasks->context, index);
    return NULL;
}

void fg_parallel_run(unsigned jobs, size_t count, void (*task)(void *context, size_t index),
                     void *context)
{
    struct tasks tasks = {.run = task, .context = context, .count = count};
    size_t wanted = FG_MIN(jobs, count), started = 0;
    pthread_t *threads = FG_NEW(pthread_t, wanted);
    /* If the system refuses a thread, the others take its share. */
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, work, &tasks) == 0)
        started++;
    work(&tasks);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

struct pair {
    void (*run[2])(void *context);
    void *context;
};

static void run_one(void *argument, size_t index)
{
    const struct pair *pair = argument;
    pair->run[index](pair->context);
}

void fg_parallel_both(unsigned jobs, void (*first)(void *context), void (*second)(void *context),
                      void *context)
{
    fg_parallel_run(jobs, 2, run_one, &(struct pair){{first, second}, context});
}
