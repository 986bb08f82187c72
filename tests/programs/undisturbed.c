/* undisturbed [LIBRARY]: fails if allocating behaves in any unusual way, amid forks and signals. It
 * then calls the library's function `run`. Build it with -fno-builtin. */
#include "common.h"

#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>

static atomic_int is_over;

static void map_a_page(int number)
{
    (void)number;
    munmap(mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096);
}

static void allocate(void)
{
    errno = EDOM;
    char *block = aligned_alloc(256, 512);
    assert(errno == EDOM && (uintptr_t)block % 256 == 0 && malloc_usable_size(block) >= 512);
    free(block);
    block = malloc(SIZE_MAX / 4);
    assert(!block && errno == ENOMEM);
}

static void *keep_allocating(void *unused)
{
    while (!is_over)
        allocate();
    return unused;
}

int main(int count, char **words)
{
    assert(!dlerror() && !dlsym(RTLD_DEFAULT, "_Znwm"));
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = map_a_page, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, keep_allocating, NULL);
    for (int i = 0; i < 20; i++) {
        pid_t child = fork();
        allocate();
        if (!child)
            _exit(0);
        int status = 1;
        waitpid(child, &status, 0);
        assert(status == 0);
    }
    is_over = 1;
    pthread_join(thread, NULL);
    return count > 1 ? ((int (*)(void))dlsym(dlopen(words[1], RTLD_NOW), "run"))() : 0;
}
