#include "format/record/version.h"

#include <inttypes.h>
#include <string.h>

static bool has_blanks(const struct clc_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->version_count; i++)
        if (snapshot->versions[i].blank_count)
            return true;
    return false;
}

static bool misread_by_version_1(enum clc_kind kind, const void *record)
{
    switch (kind) {
    case CLC_RECORD_INPUTS: /* it would compare the zeros, and say `differs` */
        return has_blanks(record);
    case CLC_RECORD_BUILD: /* it finds a header by its name alone */
        return ((const struct clc_build *)record)->searched;
    case CLC_RECORD_PROCESS: /* it would take digests for hashes, and overlook a golden's results */
        return ((const struct clc_process *)record)->memory_mode == CLC_MEMORY_DIGESTS ||
               (((const struct clc_process *)record)->derived &&
                strcmp(((const struct clc_process *)record)->derived, "golden") == 0);
    case CLC_RECORD_LAUNCH: /* it would compare neither results nor dynamic shared memory */
        return ((const struct clc_launch *)record)->domain == CLC_DOMAIN_CUDA;
    case CLC_RECORD_WINDOW: /* it would take the end of a run for the whole */
    case CLC_RECORD_STOP:   /* or its start */
        return true;
    default:
        return false;
    }
}

unsigned clc_version_needed(enum clc_kind kind, const void *record)
{
    return misread_by_version_1(kind, record) ? 2 : 1;
}

clc_status clc_version_check(const char *name, uint64_t version)
{
    if (version <= CLC_FORMAT_VERSION)
        return clc_ok();
    return clc_fail(CLC_UNSUPPORTED,
                    "%s has format version %" PRIu64 ", which is newer than this clcapture's %d; "
                    "install a newer clcapture",
                    name, version, CLC_FORMAT_VERSION);
}
