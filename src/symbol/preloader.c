#include "symbol/preloader.h"

#include "base/parallel.h"

#include <pthread.h>

enum { MAX_PRELOADS = 64 };

struct preload {
    struct fg_dso *dso;
    pthread_mutex_t lock; /* held while it is read */
    struct fg_binary *binary;
    bool is_handed_over; /* then `binary` is the one that it replaced */
};

struct fg_preloader {
    struct fg_dsos *dsos;
    enum fg_detail detail;
    unsigned threads;
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct preload preloads[MAX_PRELOADS];
    size_t count;
    bool is_closing;
};

static void load_one(void *context, size_t index)
{
    struct fg_preloader *preloader = context;
    pthread_mutex_lock(&preloader->lock);
    while (index >= preloader->count && !preloader->is_closing)
        pthread_cond_wait(&preloader->changed, &preloader->lock);
    bool is_wanted = !preloader->is_closing;
    pthread_mutex_unlock(&preloader->lock);
    if (!is_wanted)
        return;
    struct preload *preload = &preloader->preloads[index];
    pthread_mutex_lock(&preload->lock);
    if (!preload->is_handed_over)
        fg_binary_load(preload->binary, preloader->detail);
    pthread_mutex_unlock(&preload->lock);
}

static void *load_all(void *context)
{
    struct fg_preloader *preloader = context;
    fg_parallel_run(preloader->threads, MAX_PRELOADS, load_one, preloader);
    return NULL;
}

struct fg_preloader *fg_preloader_new(struct fg_dsos *dsos, enum fg_detail detail, unsigned threads)
{
    struct fg_preloader *preloader = FG_NEW(struct fg_preloader, 1);
    *preloader = (struct fg_preloader){.dsos = dsos,
                                       .detail = detail,
                                       .threads = threads,
                                       .lock = PTHREAD_MUTEX_INITIALIZER,
                                       .changed = PTHREAD_COND_INITIALIZER};
    if (threads && pthread_create(&preloader->thread, NULL, load_all, preloader) == 0)
        return preloader;
    free(preloader);
    return NULL;
}

void fg_preloader_free(struct fg_preloader *preloader)
{
    if (!preloader)
        return;
    pthread_mutex_lock(&preloader->lock);
    preloader->is_closing = true;
    pthread_cond_broadcast(&preloader->changed);
    pthread_mutex_unlock(&preloader->lock);
    pthread_join(preloader->thread, NULL);
    for (size_t i = 0; i < preloader->count; i++)
        fg_binary_free(preloader->preloads[i].binary);
    free(preloader);
}

void fg_preloader_add(struct fg_preloader *preloader, struct fg_dso *dso)
{
    if (!preloader || preloader->count == MAX_PRELOADS || dso->kind != FG_DSO_FILE)
        return;
    struct fg_binary *binary = fg_dso_open_again(preloader->dsos, dso);
    if (!binary)
        return;
    pthread_mutex_lock(&preloader->lock);
    preloader->preloads[preloader->count++] =
        (struct preload){.dso = dso, .lock = PTHREAD_MUTEX_INITIALIZER, .binary = binary};
    pthread_cond_broadcast(&preloader->changed);
    pthread_mutex_unlock(&preloader->lock);
}

/* The recording may have listed another build id since the second binary was opened. */
static bool is_same_build(const struct fg_binary *a, const struct fg_binary *b)
{
    return a && fg_build_id_equal(&fg_binary_file(a)->id, &fg_binary_file(b)->id) &&
           fg_binary_modified(a) == fg_binary_modified(b);
}

void fg_preloader_hand_over(struct fg_preloader *preloader, struct fg_dso *dso)
{
    for (size_t i = 0; preloader && i < preloader->count; i++) {
        struct preload *preload = &preloader->preloads[i];
        if (preload->dso != dso)
            continue;
        struct fg_binary *first = fg_dso_binary(preloader->dsos, dso);
        pthread_mutex_lock(&preload->lock);
        if (!preload->is_handed_over && is_same_build(first, preload->binary)) {
            dso->binary = preload->binary;
            preload->binary = first;
        }
        preload->is_handed_over = true;
        pthread_mutex_unlock(&preload->lock);
    }
}
