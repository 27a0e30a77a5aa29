#include "base/memory.h"

#include "base/cgroup.h"
#include "base/quantity.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void *out_of_memory(size_t count, size_t size, Error *error) {
    error_format(error, ERROR_FAILURE, "out of memory: could not allocate %s",
                 quantity_bytes((double)count * (double)size).text);
    return NULL;
}

void *memory_allocate(size_t count, size_t size, Error *error) {
    void *items = calloc(count ? count : 1, size ? size : 1);
    return items ? items : out_of_memory(count, size, error);
}

void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size, Error *error) {
    if (items && needed <= *capacity) return items;
    size_t count = *capacity + *capacity / 2 + 16;
    if (count < needed) count = needed;
    void *moved = count <= SIZE_MAX / size ? realloc(items, count * size) : NULL;
    if (!moved) return out_of_memory(count, size, error);
    *capacity = count;
    return moved;
}

char *memory_copy_string(const char *text, Error *error) {
    char *copy = strdup(text);
    return copy ? copy : out_of_memory(strlen(text), 1, error);
}

uint64_t memory_limit_bytes(void) {
    uint64_t limit = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t group_limit = cgroup_memory_bytes("/proc/self/cgroup", "/sys/fs/cgroup");
    if (group_limit < limit) limit = group_limit;
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur < limit) limit = address_space.rlim_cur;
    return limit;
}
