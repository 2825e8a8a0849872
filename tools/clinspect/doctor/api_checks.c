/* The checks that run a child process. */
#include "base/process/child.h"
#include "base/settings.h"
#include "format/api/cuda/toolkit.h"
#include "format/capture.h"
#include "tools/clinspect/doctor/doctor.h"
#include "tools/common/installation.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SECONDS_FOR_CHILD 120
#define REPORT_IT                                                                                  \
    "Run the same with another platform, by setting OCL_ICD_VENDORS, to tell a driver's fault "    \
    "from clcapture's."
#define CHECK_THE_GPU                                                                              \
    "Check with nvidia-smi that the GPU has free memory, and that no other process holds it "      \
    "exclusively."

/* `variables` holds names and values in turn, and ends with NULL. */
static void prepare(const void *context)
{
    const char *const *variables = context;
    /* The user's settings might save no memory, or wait for a debugger. */
    for (size_t i = 0; i < clc_setting_count; i++)
        if (clc_setting_table[i].offset != offsetof(struct clc_settings, opencl_library))
            unsetenv(clc_setting_table[i].variable);
    for (; variables && *variables; variables += 2)
        setenv(variables[0], variables[1], 1);
    alarm(SECONDS_FOR_CHILD);
}

/* Collects what it prints, without the last newline. */
static bool succeeds(const char *const *command, const char *const *variables,
                     struct clc_buffer *output)
{
    int status = clc_child_output(command, prepare, variables, output);
    if (status == -1)
        clc_buffer_printf(output, "cannot run %s: %s", command[0], strerror(errno));
    else if (WIFSIGNALED(status))
        clc_buffer_printf(output, "%s",
                          WTERMSIG(status) == SIGALRM ? "it hung" : strsignal(WTERMSIG(status)));
    while (output->size && output->data[output->size - 1] == '\n')
        output->size--;
    return status == 0;
}

static bool locate(const char *name, char path[PATH_MAX], struct finding *finding)
{
    clc_status status = clc_installed_file(name, path);
    if (clc_failed(status))
        clc_buffer_printf(&finding->found, "%s", status.message);
    return !clc_failed(status);
}

static bool probe_succeeds(const char *name, const char *const *variables, struct finding *finding)
{
    const char *command[] = {"/proc/self/exe", "doctor", "--probe", name, NULL};
    return succeeds(command, variables, &finding->found);
}

static enum verdict conclude(struct finding *finding, enum verdict verdict, const char *text)
{
    clc_buffer_clear(&finding->found);
    clc_buffer_printf(&finding->found, "%s", text);
    return verdict;
}

static enum verdict fail(struct finding *finding, const char *remedy)
{
    finding->remedy = remedy;
    return VERDICT_FAILED;
}

static enum verdict unusable(struct finding *finding, const char *remedy)
{
    finding->remedy = remedy;
    return VERDICT_UNUSABLE;
}

static struct clc_totals totals_of(const char *path)
{
    struct clc_capture *capture;
    if (clc_failed(clc_capture_open(path, &capture)))
        return (struct clc_totals){0};
    struct clc_totals totals = clc_capture_totals(capture);
    clc_capture_close(capture);
    return totals;
}

enum verdict check_loader(struct finding *finding)
{
    if (probe_succeeds("loader", NULL, finding))
        return VERDICT_OK;
    return unusable(finding, "Install an OpenCL loader (Debian: ocl-icd-libopencl1), or add its "
                             "directory to LD_LIBRARY_PATH.");
}

enum verdict check_platforms(struct finding *finding)
{
    if (probe_succeeds("platforms", NULL, finding))
        return VERDICT_OK;
    return unusable(finding, "Install your GPU's OpenCL driver, or one for the CPU (Debian: "
                             "pocl-opencl-icd). The loader looks in OCL_ICD_VENDORS, or else in "
                             "/etc/OpenCL/vendors.");
}

enum verdict check_layers(struct finding *finding)
{
    char library[PATH_MAX], output[PATH_MAX];
    (void)snprintf(output, sizeof(output), "%s/layer", finding->scratch);
    const char *variables[] = {"OPENCL_LAYERS", library, "CLCAPTURE_OUTPUT", output, NULL};
    if (!locate(CLC_LIBRARY_FOLDER "/libclcapture.so", library, finding))
        return VERDICT_FAILED;
    if (!probe_succeeds("platforms", variables, finding))
        return fail(finding, REPORT_IT);
    if (totals_of(output).calls)
        return conclude(finding, VERDICT_OK, "the loader takes OPENCL_LAYERS");
    finding->remedy = "clcapture stands in for libOpenCL.so.1 instead. Only an app that opens the "
                      "loader by a fixed path needs layers: ocl-icd 2.3 and later have them.";
    return conclude(finding, VERDICT_WARNING, "the loader ignores OPENCL_LAYERS");
}

static enum verdict capture_probe(struct finding *finding, const char *probe, const char *remedy)
{
    char launcher[PATH_MAX], self[PATH_MAX], output[PATH_MAX];
    (void)snprintf(output, sizeof(output), "%s/%s", finding->scratch, probe);
    const char *command[] = {launcher, "-o", output, self, "doctor", "--probe", probe, NULL};
    if (!locate("bin/clcapture", launcher, finding) || !locate("bin/clinspect", self, finding))
        return VERDICT_FAILED;
    if (!succeeds(command, NULL, &finding->found) || totals_of(output).launches != 1)
        return fail(finding, remedy);
    return conclude(finding, VERDICT_OK, "recorded a kernel on the first device");
}

static enum verdict replay_probe(struct finding *finding, const char *probe, const char *remedy)
{
    char replayer[PATH_MAX], capture[PATH_MAX];
    (void)snprintf(capture, sizeof(capture), "%s/%s", finding->scratch, probe);
    if (!locate("bin/clreplay", replayer, finding))
        return VERDICT_FAILED;
    if (!succeeds((const char *[]){replayer, capture, NULL}, NULL, &finding->found))
        return fail(finding, remedy);
    return conclude(finding, VERDICT_OK, "replayed it, and the output matches");
}

enum verdict check_capture(struct finding *finding)
{
    return capture_probe(finding, "kernel", REPORT_IT);
}

enum verdict check_replay(struct finding *finding)
{
    return replay_probe(finding, "kernel", REPORT_IT);
}

enum verdict check_cuda(struct finding *finding)
{
    if (probe_succeeds("cuda", NULL, finding))
        return VERDICT_OK;
    if (strcmp(clc_buffer_text(&finding->found), NO_CUDA_DRIVER) == 0)
        return VERDICT_ABSENT;
    return unusable(finding, "CUDA needs driver 550 (CUDA 12.4) or later, and a GPU that "
                             "nvidia-smi lists and CUDA_VISIBLE_DEVICES does not hide.");
}

enum verdict check_cuda_capture(struct finding *finding)
{
    return capture_probe(finding, "cuda-kernel", CHECK_THE_GPU);
}

enum verdict check_cuda_replay(struct finding *finding)
{
    return replay_probe(finding, "cuda-kernel", CHECK_THE_GPU);
}

enum verdict check_cuda_toolkit(struct finding *finding)
{
    if (probe_succeeds("cuda-toolkit", NULL, finding))
        return VERDICT_OK;
    finding->remedy =
        "To edit a kernel as CUDA C++ (NVRTC) or read --counters (CUPTI), " CLC_TOOLKIT_ADVICE(
            "nvrtc nvidia-cuda-cupti") ".";
    return VERDICT_WARNING;
}
