/* What the user asks of a capture. The launcher and the capture library share it through the
 * environment: option `--max-size` is variable CLCAPTURE_MAX_SIZE. One table describes both. */
#ifndef CLC_BASE_SETTINGS_H
#define CLC_BASE_SETTINGS_H

#include "base/apis.h"
#include "base/buffer.h"

#define CLC_KEEP_FREE_DEFAULT UINT64_MAX

/* These numbers are on disk. */
enum clc_memory_mode {
    CLC_MEMORY_FULL,
    CLC_MEMORY_UPLOADS,
    CLC_MEMORY_NONE,
    CLC_MEMORY_DIGESTS,
};

/* These numbers are on disk. */
enum clc_stop_value {
    CLC_STOP_NAN = 1 << 0,
    CLC_STOP_INF = 1 << 1,
};

enum clc_binaries {
    CLC_BINARIES_AUTO, /* except where the driver would take long */
    CLC_BINARIES_ALL,
    CLC_BINARIES_NONE,
};

/* Strings point into the environment, and are NULL where nothing was set. */
struct clc_settings {
    const char *output; /* before %p, %h and %r are replaced; never NULL */
    bool force, quiet;
    const char *kernel, *range;
    enum clc_memory_mode memory;
    uint64_t max_size;  /* 0: no limit */
    uint64_t keep_free; /* bytes of the disk that are left to the app */
    unsigned keep_last; /* launches; 0: all */
    unsigned stop_on;   /* a set of enum clc_stop_value */
    bool paused;
    int toggle_signal; /* pauses and resumes; 0: none */
    bool call_paths, python;
    unsigned sample_hz;
    const char *replace;     /* lines of KERNEL=FILE */
    const char *tracers;     /* paths, separated by colons */
    unsigned apis;           /* a bit for each enum clc_domain */
    double timeout;          /* seconds; 0: none */
    double process_fraction; /* 1 unless set */
    bool wait_debugger;
    const char *opencl_library; /* the real loader, for the stand-in */
    bool never_wait;            /* order every snapshot by events; no enqueue waits for one */
    bool device_diff;           /* find changed chunks on the device, whatever its kind */
    bool ring;                  /* save through the ring, whatever the device's kind */
    enum clc_binaries binaries; /* which programs the driver is asked for the binary of */
};

/* One row of the table. */
struct clc_setting {
    const char *option; /* without its dashes */
    char letter;        /* of the short option, or 0 */
    const char *value;  /* how help names the value; NULL for a flag */
    const char *variable;
    const char *help;
    const char *const *choices; /* for completion; ends with NULL, or is NULL */
    bool (*parse)(const char *text, void *member);
    size_t offset;
    const char *expected;
};

extern const struct clc_setting clc_setting_table[];
extern const size_t clc_setting_count;

/* A flag's text is "1". The error says what would fit; `name` is what the user called it. */
CLC_CHECKED clc_status clc_setting_apply(const struct clc_setting *setting, const char *name,
                                         const char *text, struct clc_settings *settings);

/* The error names the first bad variable and what would fit. The others are still read. */
CLC_CHECKED clc_status clc_settings_from_environment(struct clc_settings *settings);

/* The bytes that can still be written where `path` is, or UINT64_MAX if that is not known. */
uint64_t clc_free_space(const char *path);
/* What CLC_KEEP_FREE_DEFAULT stands for there, as of now. */
uint64_t clc_default_keep_free(const char *path);

#endif
