#include "tools/common/junit.h"

#include "base/spool.h"
#include "base/text/escape.h"
#include "base/text/terminal.h"
#include "base/text/words.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The report that the command line asks for, until it is written. */
static struct {
    const char *path, *suite;
} owed;

clc_status clc_junit_open(struct clc_junit *junit, const char *path, const char *suite)
{
    if (!path)
        return clc_ok();
    junit->suite = suite;
    CLC_TRY(clc_output_file(&junit->output, path));
    return clc_spool_open(&junit->cases);
}

void clc_junit_add(struct clc_junit *junit, const struct clc_junit_case *test)
{
    static const char *const tags[] = {NULL, "failure", "error", "skipped"};
    FILE *out = junit->cases;
    if (!out)
        return;
    junit->counts[test->result]++;
    junit->total_ns += test->duration_ns;

    clc_write_xml(out, "    <testcase classname=\"", junit->suite);
    if (test->kernel)
        clc_write_xml(out, ".", test->kernel);
    clc_write_xml(out, "\" name=\"", test->name);
    if (!test->name)
        fprintf(out, "launch %" PRIu64, test->id);
    if (!test->name && test->kernel)
        clc_write_xml(out, " of ", test->kernel);
    if (test->process)
        fprintf(out, " in process %u", test->process);
    fprintf(out, "\" time=\"%.6f\"", (double)test->duration_ns / 1e9);
    if (test->result == CLC_JUNIT_PASSED) {
        fputs("/>\n", out);
        return;
    }
    fprintf(out, ">\n      <%s", tags[test->result]);
    clc_write_xml(out, " message=\"", test->message);
    clc_write_xml(out, "\">", test->details);
    fprintf(out, "</%s>\n    </testcase>\n", tags[test->result]);
}

static void write_opening(const struct clc_junit *junit, const char *markup)
{
    uint64_t total = 0;
    for (size_t i = 0; i < CLC_COUNT(junit->counts); i++)
        total += junit->counts[i];
    clc_write_xml(junit->output.file, markup, junit->suite);
    fprintf(junit->output.file,
            "\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64
            "\" skipped=\"%" PRIu64 "\" time=\"%.6f\">\n",
            total, junit->counts[CLC_JUNIT_FAILED], junit->counts[CLC_JUNIT_ERROR],
            junit->counts[CLC_JUNIT_SKIPPED], (double)junit->total_ns / 1e9);
}

static clc_status write_file(struct clc_junit *junit)
{
    FILE *out = junit->output.file;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    write_opening(junit, "<testsuites name=\"");
    write_opening(junit, "  <testsuite name=\"");
    CLC_TRY(clc_spool_copy(junit->cases, out));
    fputs("  </testsuite>\n</testsuites>\n", out);
    CLC_TRY(clc_output_commit(&junit->output));
    owed.path = NULL;
    return clc_ok();
}

static clc_status write_failure(struct clc_junit *junit, const char *message)
{
    clc_junit_add(junit, &(struct clc_junit_case){
                             .name = "whole run", .result = CLC_JUNIT_ERROR, .message = message});
    return write_file(junit);
}

clc_status clc_junit_commit(struct clc_junit *junit, clc_status outcome)
{
    if (!junit->cases)
        return outcome;
    if (!clc_failed(outcome))
        return write_file(junit);

    char message[1024];
    snprintf(message, sizeof message, "%s", outcome.message);
    clc_status status = write_failure(junit, message);
    if (!clc_failed(status))
        return outcome;
    clc_print_error("%s", status.message);
    return clc_fail(outcome.code, "%s", message);
}

void clc_junit_close(struct clc_junit *junit)
{
    if (junit->cases)
        fclose(junit->cases);
    junit->cases = NULL;
    clc_output_close(&junit->output);
}

/* The command line may be wrong, and the path that of an input. */
static bool is_report(const char *path)
{
    struct stat facts;
    char start[512] = "";
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    (void)!fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return *start == '<' && strstr(start, "<testsuite");
}

void clc_junit_abandon(const char *message)
{
    const char *path = owed.path;
    if (!path || (access(path, F_OK) == 0 && !is_report(path)))
        return;
    char kept[1024];
    snprintf(kept, sizeof kept, "%s", message);
    struct clc_junit junit = {0};
    /* A full disk takes no new report, and the old one must go all the same. */
    if (clc_failed(clc_junit_open(&junit, path, owed.suite)) ||
        clc_failed(write_failure(&junit, kept)))
        (void)!truncate(path, 0);
    clc_junit_close(&junit);
    owed.path = path;
}

void clc_junit_begin(int argc, char **argv, const char *suite)
{
    static const char joined[] = "--junit=";
    const char *path = NULL;
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--junit") == 0)
            path = argv[++i];
        else if (clc_starts_with(argv[i], joined))
            path = argv[i] + strlen(joined);
    }
    owed.path = path && *path != '-' && strcmp(path, "/dev/stdout") != 0 ? path : NULL;
    owed.suite = suite;
    if (owed.path && is_report(path))
        clc_junit_abandon("the run did not finish");
}
