/* The checks of what only some options need. None of them fails a machine. */
#include "analysis/clang/parse.h"
#include "base/text/human.h"
#include "tools/clinspect/doctor/doctor.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LITTLE_SPACE ((uint64_t)1 << 30)

static bool can_count(uint32_t type, uint64_t event)
{
    struct perf_event_attr attributes = {.type = type,
                                         .size = sizeof(attributes),
                                         .config = event,
                                         .exclude_kernel = 1,
                                         .exclude_hv = 1};
    long counter = syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (counter >= 0)
        close((int)counter);
    return counter >= 0;
}

static enum verdict warn(struct finding *finding, const char *remedy)
{
    finding->remedy = remedy;
    return VERDICT_WARNING;
}

enum verdict check_counters(struct finding *finding)
{
    if (can_count(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS)) {
        clc_buffer_printf(&finding->found, "hardware and software counters can be read");
        return VERDICT_OK;
    }
    if (can_count(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK)) {
        clc_buffer_printf(&finding->found, "only software counters can be read");
        return warn(finding,
                    "For hardware counters in a virtual machine, turn on its virtual PMU.");
    }
    clc_buffer_printf(&finding->found, "no counter can be read (%s); --sample uses timers",
                      strerror(errno));
    return warn(finding, "Set kernel.perf_event_paranoid to 2 or less with sysctl, and give a "
                         "container CAP_PERFMON.");
}

enum verdict check_call_paths(struct finding *finding)
{
#ifdef CLC_HAVE_STACKS
    void *library = dlopen("libdw.so.1", RTLD_LAZY);
    clc_buffer_printf(&finding->found, "libdw.so.1 is %s", library ? "there" : "missing");
    if (!library)
        return warn(finding, "For --call-paths and --sample, install it (Debian: libdw1).");
    dlclose(library);
    return VERDICT_OK;
#else
    clc_buffer_printf(&finding->found, "this build has no --call-paths or --sample");
    return warn(finding, "Install libdw-dev, and build clcapture again.");
#endif
}

enum verdict check_types(struct finding *finding)
{
    clc_status status = clc_libclang_check(&finding->found);
    if (!clc_failed(status))
        return VERDICT_OK;
    clc_buffer_printf(&finding->found, "%s; structs and typedefs are compared as bytes",
                      status.message);
    return warn(finding, "Install libclang, or name another version of it in CLCAPTURE_LIBCLANG.");
}

enum verdict check_space(struct finding *finding)
{
    struct statvfs disk;
    if (statvfs(".", &disk) != 0 || access(".", W_OK) != 0) {
        clc_buffer_printf(&finding->found, "cannot write in this directory: %s", strerror(errno));
        return warn(finding, "Give clcapture another with -o.");
    }
    uint64_t space = (uint64_t)disk.f_bavail * disk.f_frsize;
    clc_buffer_printf(&finding->found, "%s free in this directory", clc_human_size(space).text);
    if (space < LITTLE_SPACE)
        return warn(finding, "Capture to a larger disk with -o, or set --max-size.");
    return VERDICT_OK;
}
