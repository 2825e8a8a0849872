#include "replay/engine/user_file.h"

#include "base/source/text.h"
#include "base/text/human.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

#define READ_STEP ((size_t)1 << 16)
#define MAX_SOURCE_SIZE ((uint64_t)64 << 20)

clc_status clc_read_user_file(const char *path, uint64_t limit, struct clc_buffer *out)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return clc_fail_errno("cannot read %s", path);
    for (uint8_t *room; !feof(file) && !ferror(file) && out->size <= limit &&
                        (room = clc_buffer_room(out, READ_STEP));)
        out->size += fread(room, 1, READ_STEP, file);
    clc_status status =
        ferror(file) ? clc_fail_errno("cannot read %s", path) : clc_buffer_status(out);
    fclose(file);
    return status;
}

clc_status clc_read_source(const char *path, struct clc_arena *arena, const char **text,
                           struct clc_bytes *binary)
{
    struct clc_buffer file = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_read_user_file(path, MAX_SOURCE_SIZE, &file));
    const char *start = clc_buffer_text(&file);
    struct clc_bytes whole = clc_buffer_bytes(&file);
    bool is_module = binary && strncmp(start, ELFMAG, SELFMAG) == 0;
    if (binary)
        *binary = (struct clc_bytes){0};
    *text = NULL;
    /* An app may count its source's final NUL in its length. */
    while (file.size && !file.data[file.size - 1])
        file.size--;
    if (file.size > MAX_SOURCE_SIZE)
        status = clc_fail(CLC_UNSUPPORTED, "%s is above the limit of %s for a source", path,
                          clc_human_size(MAX_SOURCE_SIZE).text);
    else if (is_module)
        *binary = (struct clc_bytes){clc_arena_copy(arena, whole.data, whole.size), whole.size};
    else if (strlen(start) < file.size)
        status = clc_fail(CLC_INVALID, "%s is UTF-16 or no text at all; save it as UTF-8", path);
    else
        *text = clc_arena_printf(arena, "%s", clc_skip_byte_order_mark(start));
    if (!clc_failed(status) && !*text && !(is_module && binary->data))
        status = clc_no_memory();
cleanup:
    clc_buffer_free(&file);
    return status;
}
