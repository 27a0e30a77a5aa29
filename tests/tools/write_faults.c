// For LD_PRELOAD: counts a program's writes to files, and makes the Nth go wrong.
//
//   WRITE_FAULT=kill:N    ends the process by SIGKILL before that write
//   WRITE_FAULT=tear:N    the same, once the write has reached a page boundary near its middle
//   WRITE_FAULT=full:N    fails that write and every later one with ENOSPC
//   WRITE_FAULT=signal:N  sends the signal WRITE_FAULT_SIGNAL, and carries on
//   WRITE_FAULT=count     prints "writes: N" on stderr at exit
//   WRITE_FAULT=nosync    fails every sync with EINVAL, as a file system without the call does
//   WRITE_FAULT=copy:PATH copies that file to PATH.0, PATH.1, ... before each write and amid each that spans pages:
//                         all that a kill could leave, from one run
//
// With WRITE_FAULT_BYTES, only writes of that size count.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096 };

static atomic_long writes, copies;

static long number_in(const char *text) {
    return text ? strtol(text, NULL, 10) : 0;
}

static bool fault_is(const char *kind) {
    const char *fault = getenv("WRITE_FAULT");
    return fault && strncmp(fault, kind, strlen(kind)) == 0;
}

static long fault_number(void) {
    const char *fault = getenv("WRITE_FAULT");
    const char *colon = fault ? strchr(fault, ':') : NULL;
    return colon ? number_in(colon + 1) : 0;
}

static void copy_if_asked(void) {
    const char *fault = getenv("WRITE_FAULT");
    const char *path = fault && fault_is("copy:") ? fault + strlen("copy:") : NULL;
    int source = path ? open(path, O_RDONLY) : -1;
    if (source < 0) return;
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s.%ld", path, copies++);
    int copy = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (copy < 0 || sendfile(copy, source, NULL, INT_MAX) < 0) abort();
    close(copy);
    close(source);
}

static ssize_t write_with_faults(int file, const void *bytes, size_t size, off_t offset) {
    copy_if_asked();
    size_t rest_of_page = PAGE_BYTES - (size_t)offset % PAGE_BYTES;
    if (fault_is("copy") && size > rest_of_page) size = rest_of_page;
    long wanted_size = number_in(getenv("WRITE_FAULT_BYTES"));
    long number = wanted_size == 0 || (size_t)wanted_size == size ? ++writes : 0;
    if (fault_is("full") && writes >= fault_number()) {
        errno = ENOSPC;
        return -1;
    }
    if (number > 0 && number == fault_number()) {
        off_t boundary = (offset + (off_t)size / 2) / PAGE_BYTES * PAGE_BYTES;
        if (fault_is("tear") && boundary > offset) syscall(SYS_pwrite64, file, bytes, boundary - offset, offset);
        kill(getpid(), fault_is("signal") ? (int)number_in(getenv("WRITE_FAULT_SIGNAL")) : SIGKILL);
    }
    return syscall(SYS_pwrite64, file, bytes, size, offset);
}

ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset) {
    return write_with_faults(file, bytes, size, offset);
}

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset) {
    return write_with_faults(file, bytes, size, offset);
}

int ftruncate(int file, off_t size) {
    copy_if_asked();
    return (int)syscall(SYS_ftruncate, file, size);
}

// What a killed process wrote is not lost, so waiting for the disk would only slow the tests.
int fsync(int file) {
    (void)file;
    if (!fault_is("nosync")) return 0;
    errno = EINVAL;
    return -1;
}

int fdatasync(int file) {
    return fsync(file);
}

__attribute__((destructor)) static void report(void) {
    if (fault_is("count")) fprintf(stderr, "writes: %ld\n", (long)writes);
}
