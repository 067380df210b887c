#include "shard.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 9 };

typedef struct {
    uint64_t index, count; // The count is 0 where nothing tells it.
    bool found;
} Place;

// What follows the number, or NULL.
static const char *take_number(const char *text, uint32_t *number) {
    size_t length = text ? strspn(text, "0123456789") : 0;
    if (length == 0 || length > MOST_DIGITS) return nullptr;
    *number = (uint32_t)strtoul(text, nullptr, 10);
    return text + length;
}

static bool read_number(const char *text, uint32_t *number) {
    const char *rest = take_number(text, number);
    return rest && *rest == 0;
}

bool read_pair(const char *text, const char *between, uint32_t pair[static 2]) {
    const char *rest = take_number(text, &pair[0]);
    return rest && strncmp(rest, between, strlen(between)) == 0 && read_number(rest + strlen(between), &pair[1]);
}

// Among the processes of one launch. MPI comes first, since mpirun may start its own daemons as a Slurm step.
static Place task_place(void) {
    static const char *const NAMES[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                           {"PMI_RANK", "PMI_SIZE"},
                                           {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    uint32_t index, count;
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        if (read_number(getenv(NAMES[i][0]), &index) && read_number(getenv(NAMES[i][1]), &count))
            return (Place){index, count, true};
    return (Place){0, 1, false};
}

// Among the jobs of an array. With a count from the user, an id is the index, so that a few can be submitted again.
static Place job_place(bool counted) {
    uint32_t id, least = 0, count = 0, step = 1;
    if (!read_number(getenv("SLURM_ARRAY_TASK_ID"), &id))
        return read_number(getenv("JOB_COMPLETION_INDEX"), &id) ? (Place){id, 0, true} : (Place){0, 1, false};
    if (counted || !read_number(getenv("SLURM_ARRAY_TASK_MIN"), &least) ||
        !read_number(getenv("SLURM_ARRAY_TASK_COUNT"), &count))
        return (Place){id, 0, true};
    if (!read_number(getenv("SLURM_ARRAY_TASK_STEP"), &step) || step == 0) step = 1;
    return (Place){(id - least) / step, count, true};
}

static bool find_place(uint32_t count, Place *place, firn_error *error) {
    Place task = task_place(), job = job_place(count > 0);
    *place = (Place){job.index * task.count + task.index, count > 0 ? count : job.count * task.count, true};
    if (!task.found && !job.found)
        return firn_error_set(error,
                              "--shard auto: this is no Slurm array or task, MPI rank or Kubernetes indexed job");
    return place->count > 0 ||
           firn_error_set(error, "--shard auto: the number of jobs is not known; give it as auto/N");
}

bool shard_read(const char *text, uint32_t *shard, uint32_t *shards, firn_error *error) {
    uint32_t pair[2] = {};
    Place place;
    if (read_pair(text, "/", pair)) {
        place = (Place){pair[0], pair[1], true};
    } else if (strcmp(text, "auto") != 0 && !(strncmp(text, "auto/", 5) == 0 && read_number(text + 5, &pair[1]))) {
        return firn_error_set(error, "--shard: expected I/N, auto or auto/N, not '%s'", text);
    } else if (!find_place(pair[1], &place, error)) {
        return false;
    }
    *shard = (uint32_t)place.index;
    *shards = (uint32_t)place.count;
    return (place.index < place.count && place.count <= INT32_MAX) ||
           firn_error_set(error, "--shard: there is no shard %u among %u, which count from 0", *shard, *shards);
}
