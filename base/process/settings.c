#include "base/settings.h"

#include "base/number.h"
#include "base/text/selector.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/statvfs.h>

static int find_word(const char *text, size_t size, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && strlen(words[i]) == size && strncasecmp(text, words[i], size) == 0)
            return (int)i;
    return -1;
}

static bool parse_flag(const char *text, void *member)
{
    static const char *const words[] = {"0", "1", "no", "yes", "false", "true", "off", "on"};
    int index = find_word(text, strlen(text), words, CLC_COUNT(words));
    *(bool *)member = index % 2 == 1;
    return index >= 0;
}

static bool parse_text(const char *text, void *member)
{
    *(const char **)member = text;
    return *text;
}

static bool parse_selection(const char *text, void *member)
{
    struct clc_selector *selector = NULL;
    if (clc_failed(clc_selector_parse(text, &selector)))
        return false;
    clc_selector_free(selector);
    return parse_text(text, member);
}

static bool parse_memory(const char *text, void *member)
{
    static const char *const words[] = {[CLC_MEMORY_FULL] = "full",
                                        [CLC_MEMORY_UPLOADS] = "uploads",
                                        [CLC_MEMORY_NONE] = "none",
                                        [CLC_MEMORY_DIGESTS] = "digests"};
    int index = find_word(text, strlen(text), words, CLC_COUNT(words));
    if (index >= 0)
        *(enum clc_memory_mode *)member = (enum clc_memory_mode)index;
    return index >= 0;
}

static bool parse_binaries(const char *text, void *member)
{
    static const char *const words[] = {
        [CLC_BINARIES_AUTO] = "auto", [CLC_BINARIES_ALL] = "all", [CLC_BINARIES_NONE] = "none"};
    int index = find_word(text, strlen(text), words, CLC_COUNT(words));
    if (index >= 0)
        *(enum clc_binaries *)member = (enum clc_binaries)index;
    return index >= 0;
}

static bool parse_amount(const char *text, void *member)
{
    return !clc_failed(clc_parse_size(text, member));
}

static bool parse_size(const char *text, void *member)
{
    return parse_amount(text, member) && *(uint64_t *)member;
}

static bool parse_between(const char *text, double low, double high, double *number)
{
    double value;
    if (!clc_take_double(&text, &value) || *text || !(value >= low && value <= high))
        return false;
    *number = value;
    return true;
}

static bool parse_whole(const char *text, unsigned low, unsigned high, unsigned *number)
{
    double value;
    if (!parse_between(text, low, high, &value) || value != (unsigned)value)
        return false;
    *number = (unsigned)value;
    return true;
}

static bool parse_rate(const char *text, void *member)
{
    return parse_whole(text, 1, 10000, member);
}

static bool parse_count(const char *text, void *member)
{
    return parse_whole(text, 1, 1000000, member);
}

static bool parse_stop(const char *text, void *member)
{
    static const char *const words[] = {"inf,nan", [CLC_STOP_NAN] = "nan", [CLC_STOP_INF] = "inf",
                                        [CLC_STOP_NAN | CLC_STOP_INF] = "nan,inf"};
    int index = find_word(text, strlen(text), words, CLC_COUNT(words));
    if (index >= 0)
        *(unsigned *)member = index ? (unsigned)index : CLC_STOP_NAN | CLC_STOP_INF;
    return index >= 0;
}

static bool parse_seconds(const char *text, void *member)
{
    return !clc_failed(clc_parse_seconds(text, member));
}

static bool parse_fraction(const char *text, void *member)
{
    return parse_between(text, 0, 1, member);
}

/* Faults, and the signals that stop or continue a process, cannot serve. */
static bool parse_signal(const char *text, void *member)
{
    static const char *const names[] = {
        [SIGHUP] = "HUP",   [SIGINT] = "INT",   [SIGQUIT] = "QUIT",   [SIGUSR1] = "USR1",
        [SIGUSR2] = "USR2", [SIGALRM] = "ALRM", [SIGURG] = "URG",     [SIGTERM] = "TERM",
        [SIGPWR] = "PWR",   [SIGIO] = "IO",     [SIGWINCH] = "WINCH",
    };
    unsigned number = 0;
    if (strncasecmp(text, "SIG", 3) == 0)
        text += 3;
    int found = find_word(text, strlen(text), names, CLC_COUNT(names));
    if (strncasecmp(text, "RTMIN", 5) == 0) {
        if (!text[5] || (text[5] == '+' && parse_whole(text + 6, 0, SIGRTMAX - SIGRTMIN, &number)))
            found = SIGRTMIN + (int)number;
    } else if (parse_whole(text, 1, SIGRTMAX, &number)) {
        if ((int)number >= SIGRTMIN || (number < CLC_COUNT(names) && names[number]))
            found = (int)number;
    }
    if (found > 0)
        *(int *)member = found;
    return found > 0;
}

static bool parse_apis(const char *text, void *member)
{
    const char *words[CLC_DOMAIN_COUNT];
    unsigned apis = 0;
    for (unsigned domain = 0; domain < CLC_DOMAIN_COUNT; domain++)
        if (!(words[domain] = clc_api_facts(domain)->option))
            apis |= 1u << domain;
    do {
        size_t size = strcspn(text, ",");
        int domain = find_word(text, size, words, CLC_COUNT(words));
        if (domain < 0)
            return false;
        apis |= 1u << domain;
        text += size;
    } while (*text++);
    *(unsigned *)member = apis;
    return true;
}

#define AT(member) offsetof(struct clc_settings, member)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define IN_TEXT(domain, joint, option, ...) joint option
#define IN_LIST(domain, joint, option, ...) option,
#define FLAG(member) NULL, parse_flag, AT(member), "1 or 0"

const struct clc_setting clc_setting_table[] = {
    {"output", 'o', "DIR", "CLCAPTURE_OUTPUT",
     "where to write (default: capture); %p, %h and %r stand for pid, host and MPI rank", NULL,
     parse_text, AT(output), "the name of a directory"},
    {"force", 0, NULL, "CLCAPTURE_FORCE",
     "replace an earlier capture instead of renaming it to DIR.1, DIR.2, ...", FLAG(force)},
    {"kernel", 0, "SEL", "CLCAPTURE_KERNEL",
     "save memory only for these launches: 42, 10-20, 100-, gemm* or NAME#3", NULL, parse_selection,
     AT(kernel), "a list of launches such as 42, 10-20, 100-, a name, gemm* or NAME#3"},
    {"range", 0, "NAME", "CLCAPTURE_RANGE",
     "save memory only for launches inside the marker ranges of this name or glob", NULL,
     parse_text, AT(range), "the name of a marker range"},
    {"memory", 0, "MODE", "CLCAPTURE_MEMORY",
     "full: before and after each launch (default); uploads: only what the host put in; "
     "digests: only enough to compare runs; none",
     WORDS("full", "uploads", "digests", "none"), parse_memory, AT(memory),
     "full, uploads, digests or none"},
    {"keep-last", 0, "N", "CLCAPTURE_KEEP_LAST",
     "keep only the last N launches and their calls, in bounded disk space", NULL, parse_count,
     AT(keep_last), "a whole number from 1 to 1000000"},
    {"stop-on", 0, "VALUE", "CLCAPTURE_STOP_ON",
     "save no more memory after the first launch that makes a nan, or an inf",
     WORDS("nan", "inf", "nan,inf"), parse_stop, AT(stop_on), "nan, inf or nan,inf"},
    {"max-size", 0, "SIZE", "CLCAPTURE_MAX_SIZE",
     "stop saving memory when a process has written SIZE, such as 500M or 20G (default: none, "
     "but 16G for a CUDA app with no selection)",
     NULL, parse_size, AT(max_size), "a size such as 500M or 20G"},
    {"keep-free", 0, "SIZE", "CLCAPTURE_KEEP_FREE",
     "stop saving memory when the disk has only SIZE left, and calls at half of that (default: "
     "half of what is free, and at most 2G)",
     NULL, parse_amount, AT(keep_free), "a size such as 0, 500M or 20G"},
    {"paused", 0, NULL, "CLCAPTURE_PAUSED", "save no memory until the app or a signal resumes",
     FLAG(paused)},
    {"toggle-signal", 0, "SIGNAL", "CLCAPTURE_TOGGLE_SIGNAL",
     "pause or resume each time the app gets this signal",
     WORDS("USR1", "USR2", "HUP", "URG", "RTMIN"), parse_signal, AT(toggle_signal),
     "a signal such as USR1, USR2 or RTMIN+3"},
    {"call-paths", 0, NULL, "CLCAPTURE_CALL_PATHS", "record the host call path of each enqueue",
     FLAG(call_paths)},
    {"python", 0, NULL, "CLCAPTURE_PYTHON",
     "in a Python app, record each launch's Python stack and operator, and each array's type and "
     "shape",
     FLAG(python)},
    {"sample", 0, "HZ", "CLCAPTURE_SAMPLE",
     "take HZ samples of the host for each second of CPU time", NULL, parse_rate, AT(sample_hz),
     "a whole number from 1 to 10000"},
    {"replace", 0, "KERNEL=FILE", "CLCAPTURE_REPLACE",
     "the app runs this file's kernel in place of its own; may repeat", NULL, parse_text,
     AT(replace), "KERNEL=FILE"},
    {"tracer", 0, "LIB", "CLCAPTURE_TRACER", "load a tracer plug-in; may repeat", NULL, parse_text,
     AT(tracers), "the path of a library"},
    {"api", 0, "LIST", "CLCAPTURE_API", "record only these of" CLC_APIS(IN_TEXT),
     (const char *const[]){CLC_APIS(IN_LIST) NULL}, parse_apis, AT(apis),
     "a list of" CLC_APIS(IN_TEXT)},
    {"timeout", 0, "SECONDS", "CLCAPTURE_TIMEOUT",
     "end the app after this long, and keep the capture", NULL, parse_seconds, AT(timeout),
     "a number of seconds"},
    {"process-fraction", 0, "F", "CLCAPTURE_PROCESS_FRACTION",
     "record only this share of the processes, from 0 to 1", NULL, parse_fraction,
     AT(process_fraction), "a number from 0 to 1"},
    {"wait-debugger", 0, NULL, "CLCAPTURE_WAIT_DEBUGGER",
     "at a process's first call, print its pid and wait for a debugger", FLAG(wait_debugger)},
    {"opencl-library", 0, "LIB", "CLCAPTURE_OPENCL_LIBRARY",
     "the real libOpenCL.so.1, where it is not found by itself", NULL, parse_text,
     AT(opencl_library), "the path of a library"},
    {"never-wait", 0, NULL, "CLCAPTURE_NEVER_WAIT",
     "let no enqueue wait for its inputs to be saved", FLAG(never_wait)},
    {"device-diff", 0, NULL, "CLCAPTURE_DEVICE_DIFF",
     "find changed memory on the device even if it shares the host's memory", FLAG(device_diff)},
    {"ring", 0, NULL, "CLCAPTURE_RING",
     "save memory in the background, as on a discrete GPU, even on a CPU", FLAG(ring)},
    {"binaries", 0, "WHICH", "CLCAPTURE_BINARIES",
     "device binaries to save for clreplay --binary: auto, those that are quick to get (default); "
     "all; none",
     WORDS("auto", "all", "none"), parse_binaries, AT(binaries), "auto, all or none"},
    {"quiet", 'q', NULL, "CLCAPTURE_QUIET", "print only errors", FLAG(quiet)},
};
const size_t clc_setting_count = CLC_COUNT(clc_setting_table);

clc_status clc_setting_apply(const struct clc_setting *setting, const char *name, const char *text,
                             struct clc_settings *settings)
{
    if (!setting->parse(text, (char *)settings + setting->offset))
        return clc_fail(CLC_INVALID, "%s needs %s, not '%.200s'", name, setting->expected, text);
    return clc_ok();
}

uint64_t clc_free_space(const char *path)
{
    struct statvfs disk;
    return statvfs(path, &disk) == 0 && disk.f_blocks ? (uint64_t)disk.f_bavail * disk.f_frsize
                                                      : UINT64_MAX;
}

uint64_t clc_default_keep_free(const char *path)
{
    uint64_t half = clc_free_space(path) / 2, most = (uint64_t)2 << 30;
    return half < most ? half : most;
}

static clc_status check_together(const struct clc_settings *settings)
{
    if (settings->keep_last && settings->memory == CLC_MEMORY_UPLOADS)
        return clc_fail(CLC_INVALID, "--keep-last drops the start of the run, from which --memory "
                                     "uploads computes the rest; leave one of them out");
    if (settings->stop_on && settings->memory != CLC_MEMORY_FULL)
        return clc_fail(CLC_INVALID, "--stop-on looks at the memory that is saved, so it needs "
                                     "--memory full");
    return clc_ok();
}

clc_status clc_settings_from_environment(struct clc_settings *settings)
{
    *settings = (struct clc_settings){
        .output = "capture",
        .apis = (1u << CLC_DOMAIN_COUNT) - 1,
        .keep_free = CLC_KEEP_FREE_DEFAULT,
        .process_fraction = 1,
    };
    clc_status status = clc_ok();
    /* Backwards, so that the message that stays is the first variable's. */
    for (size_t i = clc_setting_count; i--;) {
        const struct clc_setting *setting = &clc_setting_table[i];
        const char *text = getenv(setting->variable);
        if (!text || !*text)
            continue;
        clc_status applied = clc_setting_apply(setting, setting->variable, text, settings);
        if (clc_failed(applied))
            status = applied;
    }
    return clc_failed(status) ? status : check_together(settings);
}
