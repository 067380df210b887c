#include "base/pool.h"

#include <pthread.h>
#include <string.h>

void *pool_allocate(Pool *pool, size_t count, size_t size, firn_error *error) {
    if (!list_reserve(pool, 1, error)) return nullptr;
    return pool->at[pool->count++] = memory_allocate(count, size, error);
}

char *pool_copy_text(Pool *pool, const char *text, firn_error *error) {
    size_t size = strlen(text) + 1;
    char *copy = pool_allocate(pool, size, 1, error);
    return copy ? memcpy(copy, text, size) : nullptr;
}

void pool_free(Pool *pool) {
    for (size_t i = 0; i < pool->count; i++) free(pool->at[i]);
    free(pool->at);
    *pool = (Pool){};
}

const char *text_intern(const char *text, firn_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Pool texts;
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < texts.count && strcmp(texts.at[i], text) != 0) i++;
    const char *kept = i < texts.count ? texts.at[i] : pool_copy_text(&texts, text, error);
    pthread_mutex_unlock(&lock);
    return kept;
}
