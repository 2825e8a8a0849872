/* `clinspect doctor`: whether this machine is ready to capture and replay. */
#include "tools/clinspect/doctor/doctor.h"

#include "base/text/escape.h"
#include "base/text/json.h"
#include "base/text/terminal.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/temporary.h"

#include <string.h>

struct doctor_options {
    bool json;
    enum probe probe;
};

static const struct check {
    const char *name;
    checker *run;
    bool needs_earlier; /* it means nothing unless the one before it passed */
} checks[] = {
    {"cuda", check_cuda, false},
    {"cuda capture", check_cuda_capture, true},
    {"cuda replay", check_cuda_replay, true},
    {"cuda toolkit", check_cuda_toolkit, true},
    {"loader", check_loader, false},
    {"platforms", check_platforms, true},
    {"layers", check_layers, true},
    {"capture", check_capture, true},
    {"replay", check_replay, true},
    {"counters", check_counters, false},
    {"call paths", check_call_paths, false},
    {"types", check_types, false},
    {"space", check_space, false},
};

static const char *const verdicts[] = {"ok", "warning", "failed"};

static void print_lines(char *text)
{
    for (bool indent = false; text; indent = true) {
        printf("%*s", indent ? 22 : 0, "");
        clc_write_escaped(stdout, CLC_ESCAPE_LINE, strsep(&text, "\n"));
        putchar('\n');
    }
}

static void print_text(const char *name, enum verdict verdict, struct finding *finding)
{
    static const enum clc_style styles[] = {CLC_STYLE_GOOD, CLC_STYLE_WARNING, CLC_STYLE_BAD};
    printf("%s%-8s%s%-14s", clc_style(stdout, styles[verdict]), verdicts[verdict],
           clc_style(stdout, CLC_STYLE_PLAIN), name);
    if (finding->remedy)
        clc_buffer_printf(&finding->found, "\n%s", finding->remedy);
    clc_buffer_append(&finding->found, "", 1);
    print_lines(finding->found.failed ? NULL : (char *)finding->found.data);
    (void)fflush(stdout);
}

static void print_json(struct clc_json *json, const char *name, enum verdict verdict,
                       struct finding *finding)
{
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "name", name);
    clc_json_string(json, "status", verdicts[verdict]);
    clc_json_string(json, "found", clc_buffer_text(&finding->found));
    clc_json_string(json, "remedy", finding->remedy);
    clc_json_end_object(json);
}

static bool run_checks(const char *scratch, struct clc_json *json)
{
    bool ready = true, passed = true, has_cuda = false;
    for (size_t i = 0; i < CLC_COUNT(checks); i++) {
        if (checks[i].needs_earlier && !passed)
            continue;
        struct finding finding = {.scratch = scratch};
        enum verdict verdict = checks[i].run(&finding);
        passed = verdict < VERDICT_FAILED;
        has_cuda |= passed && checks[i].run == check_cuda_replay;
        if (verdict == VERDICT_ABSENT)
            verdict = VERDICT_OK;
        if (verdict == VERDICT_UNUSABLE)
            verdict = has_cuda || checks[i].run == check_cuda ? VERDICT_WARNING : VERDICT_FAILED;
        ready &= verdict != VERDICT_FAILED;
        if (json)
            print_json(json, checks[i].name, verdict, &finding);
        else
            print_text(checks[i].name, verdict, &finding);
        clc_buffer_free(&finding.found);
    }
    return ready;
}

/* What it prints becomes a cell of the parent's report, so an error gets no prefix. */
static clc_status act_as_probe(struct clc_invocation *invocation, enum probe probe)
{
    clc_status status = probe >= PROBE_CUDA ? run_cuda_probe(probe) : run_probe(probe);
    if (clc_failed(status)) {
        puts(status.message);
        invocation->exit_code = CLC_EXIT_TROUBLE;
    }
    return clc_ok();
}

static clc_status run(struct clc_invocation *invocation)
{
    const struct doctor_options *options = invocation->options;
    if (options->probe != PROBE_NONE)
        return act_as_probe(invocation, options->probe);
    char *scratch = clc_temporary_create(NULL, true);
    if (!scratch)
        return clc_fail_errno("cannot make a temporary directory; set TMPDIR");
    struct clc_json json = {.out = stdout};
    if (options->json) {
        clc_json_begin_object(&json, NULL);
        clc_json_begin_array(&json, "checks");
    }
    bool ready = run_checks(scratch, options->json ? &json : NULL);
    clc_temporary_remove(scratch);
    if (options->json) {
        clc_json_end_array(&json);
        clc_json_bool(&json, "ready", ready);
        clc_json_end_object(&json);
    } else {
        printf("\nThis machine is %sready to capture and replay.\n", ready ? "" : "not ");
    }
    clc_raise_exit(invocation, ready ? CLC_EXIT_OK : CLC_EXIT_TROUBLE);
    return clc_ok();
}

static const struct clc_option probe_option =
    CLC_OPTION("probe", "NAME", CHOICE, 0, "act as the child process of a check",
               .choices = (const char *const[]){"none", "loader", "platforms", "kernel", "cuda",
                                                "cuda-kernel", "cuda-toolkit", NULL},
               .hidden = true);
static const struct clc_option_group probe_group = {NULL, &probe_option, 1};

static const struct clc_tool doctor = {
    .name = "doctor",
    .operands = "",
    .summary = "check whether this machine is ready to capture and replay",
    .description =
        "It checks NVIDIA's driver, and the OpenCL loader, its platforms and its support for "
        "layers. "
        "It captures and replays a tiny kernel on each API, looks at counters and free space, and "
        "says how to mend what is missing. One API that works is enough.",
    .exit_status = "0: ready, perhaps with warnings. 2: not ready.",
    CLC_EXAMPLES({"clinspect doctor", "after installing"}),
    CLC_TAKES(struct doctor_options, {&clc_json_option, offsetof(struct doctor_options, json)},
              {&probe_group, offsetof(struct doctor_options, probe)}),
    .run = run,
};
CLC_SUBCOMMAND(doctor, 80)
