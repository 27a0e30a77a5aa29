// boids bench: times workloads.
#include "base/memory.h"
#include "bench/measure.h"
#include "bench/report.h"
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

typedef enum { FORMAT_TABLE, FORMAT_JSON, FORMAT_GITHUB } Format;

enum { USUAL_REPEATS = 7 };

typedef struct {
    Cli *cli;
    Device device;
    Override *overrides;
    WorkloadList workloads;
    Variant *variants;
    size_t variant_count;
    Results results;
    ErrorKind worst; // of the measurements that failed
} BenchJob;

static bool read_variants(BenchJob *job, Error *error) {
    const Arguments *arguments = &job->cli->arguments;
    job->variants = memory_allocate(arguments->given_count + 1, sizeof(Variant), error);
    if (!job->variants) return false;
    for (size_t i = 0; i < arguments->given_count; i++) {
        if (strcmp(arguments->given[i].option->name, "engine") != 0) continue;
        if (!variant_parse(arguments->given[i].text, &job->variants[job->variant_count++], error)) return false;
    }
    if (job->variant_count == 0) job->variant_count = 1;
    return true;
}

static bool read_workloads(BenchJob *job, Error *error) {
    const Arguments *arguments = &job->cli->arguments;
    WorkloadList *list = &job->workloads;
    job->overrides = cli_overrides(job->cli, &list->override_count, error);
    if (!job->overrides) return false;
    list->overrides = job->overrides;
    list->warner = &job->cli->warner;

    for (size_t i = 0; i < arguments->operand_count; i++)
        if (!workloads_add(list, arguments->operands[i], error)) return false;
    if (arguments_has(arguments, "scaling") && !workloads_add_scaling(list, &job->device, error)) return false;
    if (list->count == 0 && !workloads_add_suited(list, &job->device, error)) return false;
    if (list->count == 0) return error_set(error, ERROR_INPUT, "no standard workload fits; name a scenario file");
    for (Workload *workload = list->items; workload < list->items + list->count; workload++) {
        workload->warm_up = arguments_whole(arguments, "warm-up", workload->warm_up);
        workload->runs = (size_t)arguments_whole(arguments, "runs", (int64_t)workload->runs);
    }
    return true;
}

// One failure does not cost the other measurements, which may have taken long.
static void note_failure(BenchJob *job, const Error *failure) {
    fprintf(stderr, "boids: %s\n", failure->message);
    if (failure->kind > job->worst) job->worst = failure->kind;
}

static void measure_workload(BenchJob *job, const Workload *workload) {
    Cli *cli = job->cli;
    size_t repeats = (size_t)arguments_whole(&cli->arguments, "repeats", USUAL_REPEATS);
    Error error = {0};
    Benchmark *benchmark = benchmark_open(workload, &job->device, &cli->warner, &cli->progress, &error);
    if (!benchmark) {
        error_prefix(&error, "%s", workload->name);
        note_failure(job, &error);
        return;
    }
    for (size_t i = 0; i < job->variant_count; i++) {
        Result result;
        if (benchmark_measure(benchmark, &job->variants[i], repeats, &result, &error) &&
            results_add(&job->results, &result, &error))
            cli_note(cli, "%s: %.4g ms/step", result_label(&result).text, samples_median(&result.ms_per_step));
        else
            note_failure(job, &error);
    }
    benchmark_close(benchmark);
}

static char *format_results(const BenchJob *job, Error *error) {
    const Cli *cli = job->cli;
    switch (arguments_choice(&cli->arguments, "format", cli->json ? FORMAT_JSON : FORMAT_TABLE)) {
    case FORMAT_JSON: return results_to_json(&job->results, job->overrides, job->workloads.override_count, error);
    case FORMAT_GITHUB: return report_github(&job->results, error);
    default: return report_table(&job->results, error);
    }
}

static bool measure_all(BenchJob *job, Error *error) {
    job->results = results_start(&job->device);
    for (size_t i = 0; i < job->workloads.count; i++) measure_workload(job, &job->workloads.items[i]);
    if (job->results.count > 0 && !cli_print(format_results(job, error))) return false;
    return job->worst == ERROR_NONE || error_set(error, job->worst, "%s", "");
}

static bool bench(Cli *cli, Error *error) {
    BenchJob job = {.cli = cli};
    bool ok = arguments_exclude(&cli->arguments, "json", "format", error) && read_variants(&job, error) &&
              cli_choose_device(cli, NULL, &job.device, error) && read_workloads(&job, error) &&
              measure_all(&job, error);
    results_free(&job.results);
    workloads_free(&job.workloads);
    free(job.variants);
    free(job.overrides);
    return ok;
}

static const Option OPTIONS[] = {
    CLI_OPTION_DEVICE,
    {"repeats", OPTION_WHOLE, "N", "Timed repeats of each workload (default: 7)", .least = 1, .most = SAMPLES_MOST},
    {"warm-up", OPTION_WHOLE, "N", "Steps before the timed ones (default: the workload's; 2 for a file)", .most = 1e12},
    {"runs", OPTION_WHOLE, "N", "Time a batch of N seeds, with its upload and read-back", .least = 1, .most = 1e6},
    CLI_OPTION_STEPS,
    CLI_OPTION_SET,
    {"scaling", OPTION_FLAG, .help = "Time a series over agent count, and one over perception"},
    {"engine", OPTION_TEXT, "KEY=VALUE,...", .help = "Time this variant of the engine; may be repeated"},
    {"format", OPTION_CHOICE, "table|json|github", .help = "The form of the results (default: table)"},
    CLI_OPTION_JSON,
    CLI_OPTION_QUIET,
    {0},
};

const Command BENCH_COMMAND = {
    {
        .command = "boids bench",
        .operands = "[WORKLOAD|FILE...]",
        .most_operands = SIZE_MAX,
        .summary = "Time the standard workloads, or your own scenarios",
        .details = "The workloads are seed-10k, uniform-1m, flocked-1m, uniform-16m, sparse-16m, wide-1m,\n"
                   "vicsek-16m, ensemble, scene-1m, vicsek-1m, couzin-1m, reynolds-1m, nearest-1m and\n"
                   "uniform-1b, and the twins from rules files: uniform-1m-rules, vicsek-1m-rules,\n"
                   "couzin-1m-rules and reynolds-1m-rules. With none named, it times those that suit the\n"
                   "device.\n\n"
                   "The keys of --engine are walk (gpu, vector or all-pairs), threads, lanes, group_size,\n"
                   "team_size, rim, resident, persistent and fused_sort (on or off), rows_per_radius\n"
                   "and columns_per_radius; `--engine auto` is the engine's own choice. A variant whose\n"
                   "hash differs from the first's is rejected, with exit code 3.",
        .examples = "boids bench\n"
                    "boids bench seed-10k uniform-1m --json > results.json\n"
                    "boids bench wide-1m --engine rim=off --engine rim=on",
        .options = OPTIONS,
    },
    bench,
};
