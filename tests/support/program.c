#include "support/program.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_START = 127, POLL_MICROSECONDS = 2000 };

const char *program_built_path(const char *name) {
    char build[PATH_MAX];
    cr_assert_not_null(realpath(BUILD_FOLDER, build), "run the tests from the top of the tree");
    return scratch_format("%s/%s", build, name);
}

// A file without a name, since tests count the files in their folder.
static int open_stream(void) {
    char *path = scratch_format("%s/stream-XXXXXX", scratch_folder());
    int stream = mkostemp(path, O_CLOEXEC);
    cr_assert_geq(stream, 0, "cannot make %s", path);
    unlink(path);
    return stream;
}

static const char *read_stream(int stream) {
    struct stat status = {0};
    fstat(stream, &status);
    char *text = scratch_allocate((size_t)status.st_size + 1);
    cr_assert_geq(pread(stream, text, (size_t)status.st_size, 0), 0);
    return text;
}

static void become_program(const char *program, Launch launch) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGHUP, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    for (const char *const *entry = launch.environment; entry && *entry; entry++) putenv(scratch_format("%s", *entry));
    size_t count = 0;
    while (launch.arguments && launch.arguments[count]) count++;
    char **words = scratch_allocate((count + 2) * sizeof *words);
    words[0] = scratch_format("%s", program);
    for (size_t i = 0; i < count; i++) words[i + 1] = scratch_format("%s", launch.arguments[i]);
    if (!launch.folder || chdir(launch.folder) == 0) execvp(program, words);
}

Process program_start(Launch launch) {
    const char *name = launch.program ? launch.program : "boids";
    const char *built = program_built_path(name);
    int input = open_stream();
    Process process = {.out = open_stream(), .err = open_stream()};
    if (launch.input) cr_assert_eq(pwrite(input, launch.input, strlen(launch.input), 0), (ssize_t)strlen(launch.input));

    process.pid = fork();
    if (process.pid == 0) {
        dup2(input, STDIN_FILENO);
        dup2(process.out, STDOUT_FILENO);
        dup2(process.err, STDERR_FILENO);
        become_program(scratch_exists(built) ? built : name, launch);
        _exit(CANNOT_START);
    }
    close(input);
    cr_assert_gt(process.pid, 0, "cannot start %s", name);
    return process;
}

static const char *read_and_close(int stream) {
    const char *text = read_stream(stream);
    close(stream);
    return text;
}

Outcome program_wait(Process process) {
    int status = 0;
    struct rusage usage = {0};
    cr_assert_eq(wait4(process.pid, &status, 0, &usage), process.pid);
    return (Outcome){
        .code = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
        .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
        .out = read_and_close(process.out),
        .err = read_and_close(process.err),
        .peak_bytes = (size_t)usage.ru_maxrss * 1024,
    };
}

Outcome program_run(Launch launch) {
    return program_wait(program_start(launch));
}

void program_await_file(Process process, const char *path) {
    for (;;) {
        siginfo_t ended = {0};
        waitid(P_PID, (id_t)process.pid, &ended, WEXITED | WNOHANG | WNOWAIT);
        if (scratch_exists(path)) return;
        cr_assert_eq(ended.si_pid, 0, "the program ended without making %s:\n%s", path, read_stream(process.err));
        usleep(POLL_MICROSECONDS);
    }
}

Outcome outcome_expect_success(Outcome outcome) {
    cr_assert_eq(outcome.code, 0, "exit %d, signal %d:\n%s", outcome.code, outcome.signal, outcome.err);
    return outcome;
}

void outcome_expect_error(Outcome outcome, int code, const char *part_of_stderr) {
    cr_assert_eq(outcome.code, code, "exit %d, signal %d, not exit %d:\n%s", outcome.code, outcome.signal, code,
                 outcome.err);
    ASSERT_CONTAINS(outcome.err, part_of_stderr);
}

const cJSON *outcome_json(Outcome outcome) {
    const cJSON **kept = scratch_allocate(sizeof(void *));
    *kept = cJSON_ParseWithOpts(outcome.out, NULL, true);
    cr_assert_not_null(*kept, "stdout is not one JSON value:\n%s\nstderr:\n%s", outcome.out, outcome.err);
    return *kept;
}

static const cJSON *member_at(Outcome outcome, const char *path) {
    const cJSON *value = outcome_json(outcome);
    char *rest = scratch_format("%s", path);
    for (const char *key; (key = strsep(&rest, "."));)
        value = isdigit((unsigned char)*key) ? cJSON_GetArrayItem(value, (int)strtol(key, NULL, 10))
                                             : cJSON_GetObjectItemCaseSensitive(value, key);
    return value;
}

const char *outcome_text(Outcome outcome, const char *path) {
    const char *text = cJSON_GetStringValue(member_at(outcome, path));
    cr_assert_not_null(text, "no string \"%s\" in:\n%s", path, outcome.out);
    return text;
}

double outcome_number(Outcome outcome, const char *path) {
    const cJSON *value = member_at(outcome, path);
    if (cJSON_IsNull(value)) return NAN;
    cr_assert(cJSON_IsNumber(value), "no number \"%s\" in:\n%s", path, outcome.out);
    return cJSON_GetNumberValue(value);
}
