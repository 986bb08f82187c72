/* short_tasks threads|processes: runs 1,500 tasks of a third of a millisecond, one after another.
 * It writes the nanoseconds of CPU time that it was charged to the file "charged". */
#include "common.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>

static OWN_FRAME void *task(void *unused)
{
    for (double end = seconds_of(CLOCK_THREAD_CPUTIME_ID) + 0.0003;
         seconds_of(CLOCK_THREAD_CPUTIME_ID) < end;) {
        for (int i = 0; i < 10000; i++)
            stay();
    }
    return unused;
}

static void run_task(int as_thread)
{
    pthread_t thread;
    if (as_thread && pthread_create(&thread, NULL, task, NULL) == 0)
        pthread_join(thread, NULL);
    else if (!as_thread && fork() == 0)
        _exit(task(NULL) != NULL);
    else
        wait(NULL);
}

static double charged_to(int who)
{
    struct rusage usage;
    getrusage(who, &usage);
    return 1e9 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e3 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

int main(int count, char **words)
{
    for (int i = 0; i < 1500; i++)
        run_task(count > 1 && !strcmp(words[1], "threads"));
    FILE *file = fopen("charged", "w");
    if (!file)
        return 1;
    fprintf(file, "%.0f\n", charged_to(RUSAGE_SELF) + charged_to(RUSAGE_CHILDREN));
    return fclose(file);
}
