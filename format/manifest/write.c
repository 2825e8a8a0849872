#include "base/file.h"
#include "format/manifest/manifest.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define HEADER "format: clcapture\nformat_version: "

_Static_assert(CLC_FORMAT_VERSION <= 9, "clc_manifest_raise() has room for one digit");

/* The checksum stands near the top, so that a file cut short has either it or too little to use. */
clc_status clc_manifest_write(const char *capture, unsigned version, const char *body)
{
    struct clc_arena arena = {0};
    const struct clc_yaml *root;
    const char *path = clc_arena_printf(&arena, "%s/" CLC_MANIFEST_FILE, capture);
    const char *text = clc_arena_printf(&arena, HEADER "%u\n%s", version, body);
    clc_status status = clc_no_memory();
    if (!path || !text)
        goto cleanup;
    CLC_TRY_CLEANUP(clc_yaml_parse(
        CLC_MANIFEST_FILE, (struct clc_bytes){(const uint8_t *)text, strlen(text)}, &arena, &root));
    text = clc_arena_printf(&arena, HEADER "%u\nchecksum: \"%016" PRIx64 "\"\n%s", version,
                            clc_manifest_checksum(root), body);
    status = text ? clc_file_replace(AT_FDCWD, path, text, strlen(text)) : clc_no_memory();
cleanup:
    clc_arena_free(&arena);
    return status;
}

/* In place, which works on a full disk. The checksum's line becomes a comment. */
void clc_manifest_raise(const char *capture, unsigned version)
{
    char path[PATH_MAX], head[sizeof HEADER], raised[] = {(char)('0' + version), '\n', '#'};
    size_t digit = strlen(HEADER);
    snprintf(path, sizeof path, "%s/" CLC_MANIFEST_FILE, capture);
    int file = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (clc_read_at(file, head, sizeof head, 0) && memcmp(head, HEADER, digit) == 0 &&
        head[digit] < raised[0])
        clc_write_at(file, raised, sizeof raised, digit);
    clc_file_close(file);
}
