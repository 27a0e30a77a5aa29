#include "base/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *mark; // what stands before the group on its line of the membership file
    const char *folder, *limit_name;
} Hierarchy;

static const Hierarchy VERSION_1 = {":memory:", "/memory", "memory.limit_in_bytes"};
static const Hierarchy VERSION_2 = {"::", "", "memory.max"};

static uint64_t lowered_by_file(uint64_t limit, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) return limit;
    char line[64];
    uint64_t value = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    fclose(file);
    return value > 0 && value < limit ? value : limit;
}

// Leaves the group empty if the file names none.
static void find_group(const char *membership, const Hierarchy *hierarchy, char group[PATH_MAX]) {
    *group = '\0';
    FILE *file = fopen(membership, "re");
    if (!file) return;
    size_t mark_bytes = strlen(hierarchy->mark);
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        const char *mark = line + strcspn(line, ":");
        if (strncmp(mark, hierarchy->mark, mark_bytes) == 0) snprintf(group, PATH_MAX, "%s", mark + mark_bytes);
    }
    fclose(file);
}

// The top counts too: in a container it is the container's own group, whatever the membership file calls that.
static uint64_t lowered_by_groups(uint64_t limit, const char *membership, const char *mount,
                                  const Hierarchy *hierarchy) {
    char group[PATH_MAX];
    find_group(membership, hierarchy, group);
    for (;;) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s/%s", mount, hierarchy->folder, group, hierarchy->limit_name);
        limit = lowered_by_file(limit, path);
        char *slash = strrchr(group, '/');
        if (!slash) return limit;
        *slash = '\0';
    }
}

uint64_t cgroup_memory_bytes(const char *membership, const char *mount) {
    uint64_t limit = lowered_by_groups(UINT64_MAX, membership, mount, &VERSION_1);
    return lowered_by_groups(limit, membership, mount, &VERSION_2);
}
