/* stall.c: a producer and a consumer with a planted stall, for docs/off-cpu.md to find.
 *
 *     stall [SECONDS]
 *
 * The producer makes a request about every 2 ms, and the consumer serves it. Every 1.3 s the
 * producer also compacts a journal, for 200 ms, and holds the queue's lock while it does. */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))

static struct {
    pthread_mutex_t lock;
    unsigned length;
    bool is_closed;
} queue = {PTHREAD_MUTEX_INITIALIZER};

static volatile uint64_t sink;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline __attribute__((always_inline)) void work(double seconds)
{
    for (double end = now() + seconds; now() < end;) {
        for (int i = 0; i < 5000; i++)
            sink = sink * 31 + 7;
    }
}

static OWN_FRAME void read_request(void)
{
    usleep(1000 + (useconds_t)(sink % 1499));
    work(200e-6);
}

static OWN_FRAME void compact_journal(void)
{
    work(0.2);
}

static OWN_FRAME void queue_put(bool compacts)
{
    pthread_mutex_lock(&queue.lock);
    queue.length++;
    if (compacts)
        compact_journal();
    pthread_mutex_unlock(&queue.lock);
    sink++;
}

static OWN_FRAME bool queue_take(bool *is_closed)
{
    pthread_mutex_lock(&queue.lock);
    bool has_request = queue.length > 0;
    queue.length -= has_request;
    *is_closed = queue.is_closed;
    pthread_mutex_unlock(&queue.lock);
    return has_request;
}

static OWN_FRAME void render_page(void)
{
    work(500e-6);
}

static OWN_FRAME void send_reply(void)
{
    work(100e-6);
    usleep(200);
    sink++;
}

static void *consume(void *unused)
{
    prctl(PR_SET_NAME, "consumer");
    for (bool is_closed = false; !is_closed;) {
        if (queue_take(&is_closed)) {
            render_page();
            send_reply();
        } else {
            usleep(500);
        }
    }
    return unused;
}

static OWN_FRAME void produce(double seconds)
{
    prctl(PR_SET_NAME, "producer");
    for (double end = now() + seconds, next_compaction = now() + 1.3; now() < end;) {
        read_request();
        bool compacts = now() > next_compaction;
        next_compaction += compacts ? 1.3 : 0;
        queue_put(compacts);
    }
    pthread_mutex_lock(&queue.lock);
    queue.is_closed = true;
    pthread_mutex_unlock(&queue.lock);
}

int main(int count, char **words)
{
    pthread_t consumer;
    if (pthread_create(&consumer, NULL, consume, NULL) != 0)
        return 1;
    produce(count > 1 ? strtod(words[1], NULL) : 5);
    return pthread_join(consumer, NULL);
}
