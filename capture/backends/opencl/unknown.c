/* The functions of a loader that is newer than our description. They reach the driver unrecorded,
 * and the capture names those that the app uses. Any thread may call these. */
#include "capture/backends/opencl/dispatch.h"

#include "capture/calls/closures.h"
#include "capture/core/recorder.h"
#include "format/api/symbols.h"

#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const struct clc_buffer *_Atomic exported;

bool unknown_learn(const char *loader)
{
    struct clc_buffer *names = exported ? NULL : calloc(1, sizeof *names);
    if (names)
        clc_api_symbols(loader, true, clc_api_is_newer_opencl, names);
    if (names && names->size)
        exported = names;
    else
        free(names);
    return exported;
}

static int add_needs(struct dl_phdr_info *module, size_t size, void *names)
{
    (void)size;
    clc_api_symbols(*module->dlpi_name ? module->dlpi_name : "/proc/self/exe", false,
                    clc_api_is_newer_opencl, names);
    return 0;
}

bool unknown_note_linked(void)
{
    const struct clc_buffer *offered = exported;
    struct clc_buffer needed = {0};
    bool any = false;
    if (offered)
        dl_iterate_phdr(add_needs, &needed);
    CLC_FOR_NAMES(name, &needed)
    {
        if (memmem(offered->data, offered->size, name, strlen(name) + 1)) {
            recorder_note(CLC_NOTE_UNKNOWN_FUNCTION, "%s", name);
            any = true;
        }
    }
    clc_buffer_free(&needed);
    return any;
}

static void note_at_exit(void)
{
    unknown_note_linked();
}
AT_MOMENT(MOMENT_ENDING, 3, note_at_exit)

/* The table has no names, so a function that the app found with dlsym() is one of several. */
static void note_use(void)
{
    static _Atomic bool noted;
    int saved = errno;
    if (!noted && intercept_records(INTERCEPT_UNKNOWN, CLC_DOMAIN_OPENCL) &&
        !atomic_exchange(&noted, true) && !unknown_note_linked()) {
        const struct clc_buffer *offered = exported ? exported : &(struct clc_buffer){0};
        struct clc_buffer text = {0};
        CLC_FOR_NAMES(name, offered)
        {
            clc_buffer_printf(&text, "%s%s", text.size ? " or " : "", name);
        }
        recorder_note(CLC_NOTE_UNKNOWN_FUNCTION, "%s",
                      text.size ? clc_buffer_text(&text) : "a function newer than OpenCL 3.1");
        clc_buffer_free(&text);
    }
    errno = saved;
}

any_function unknown_entry(any_function real)
{
    return closure_with_room(real, CLC_API_MAX_PARAMETERS, note_use);
}
