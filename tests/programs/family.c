/* family: a parent, a child and a grandchild, as in a prefork server. Each waits for a byte from
 * the FIFO ./go, allocates 1,000 bytes and touches 100 pages. The parent then does the same in a
 * new thread and in a new child. The file ./ready appears once all three exist. */
#include "common.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

static INLINED void work(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory =
        mmap(NULL, 100 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < 100; i++)
        memory[i * page] = 1;
    free(malloc(1000));
}

/* The stores differ, so that the compiler does not merge the functions. */
#define WORKER(name)                                                                               \
    static OWN_FRAME void *name(void *unused)                                                      \
    {                                                                                              \
        work();                                                                                    \
        sink += __LINE__;                                                                          \
        return unused;                                                                             \
    }

WORKER(in_parent)
WORKER(in_child)
WORKER(in_grandchild)
WORKER(in_new_thread)
WORKER(in_new_child)

static OWN_FRAME void wait_for_go(int go)
{
    char byte;
    if (read(go, &byte, 1) != 1)
        _exit(1);
}

static void run_child(int go)
{
    int is_grandchild = fork() == 0;
    if (is_grandchild)
        close(creat("ready", 0666));
    wait_for_go(go);
    (is_grandchild ? in_grandchild : in_child)(NULL);
    wait(NULL);
    _exit(0);
}

int main(void)
{
    int go = open("go", O_RDWR);
    if (fork() == 0)
        run_child(go);
    wait_for_go(go);
    in_parent(NULL);
    pthread_t thread;
    if (pthread_create(&thread, NULL, in_new_thread, NULL) != 0 || pthread_join(thread, NULL) != 0)
        return 1;
    if (fork() == 0)
        _exit(in_new_child(NULL) != NULL);
    while (wait(NULL) > 0)
        ;
    close(creat("done", 0666));
    return 0;
}
