// Which of several processes this one is.
#pragma once

#include <firn.h>

// "I/N", or "auto" or "auto/N" for the place that a scheduler has given it.
[[nodiscard]] bool shard_read(const char *text, uint32_t *shard, uint32_t *shards, firn_error *error);

// Two whole numbers of at most nine digits, with `between` between them.
[[nodiscard]] bool read_pair(const char *text, const char *between, uint32_t pair[static 2]);
