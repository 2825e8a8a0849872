/* Reads the plain text files of a stream. */
#include "base/file.h"
#include "format/stream/layout.h"
#include "format/stream/reader_state.h"

#include <fcntl.h>

const char *clc_reader_text_path(const struct clc_reader *reader, const struct clc_text *text,
                                 struct clc_arena *arena)
{
    if (!text->size)
        return NULL;
    char name[TEXT_NAME_SIZE];
    layout_text_name(text, name);
    return clc_arena_printf(arena, STREAM_DIRECTORY "/" TEXTS_DIRECTORY "/%s", reader->info.number,
                            name);
}

static bool is_text(const struct clc_buffer *file, const struct clc_text *text)
{
    return file->size == text->size &&
           clc_hash_equal(clc_hash_bytes(file->data, file->size), text->hash);
}

/* Undoes what a checkout or an archiver on Windows does to line ends. */
static void remove_carriage_returns(struct clc_buffer *file)
{
    size_t kept = 0;
    for (size_t i = 0; i < file->size; i++)
        if (file->data[i] != '\r' || i + 1 == file->size || file->data[i + 1] != '\n')
            file->data[kept++] = file->data[i];
    file->size = kept;
}

static clc_status read_checked(struct catalog *catalog, const struct clc_text *text,
                               struct clc_arena *arena, struct clc_buffer *file)
{
    char name[TEXT_NAME_SIZE];
    layout_text_name(text, name);
    const char *shown = clc_arena_printf(arena, "%s/" TEXTS_DIRECTORY "/%s", catalog->path, name);
    if (!shown)
        return clc_no_memory();
    int directory = openat(catalog->directory, TEXTS_DIRECTORY,
                           O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (directory < 0)
        return clc_fail_errno("cannot open %s", shown);
    clc_status status = clc_file_read(directory, name, shown, 2 * text->size + 4096, file);
    clc_file_close(directory);
    CLC_TRY(status);
    if (!is_text(file, text))
        remove_carriage_returns(file);
    if (is_text(file, text))
        return clc_ok();
    return clc_fail(CLC_DAMAGED,
                    "%s is damaged or was edited, or its line ends were changed: it does not "
                    "match its hash. To try another source, give clreplay --source",
                    shown);
}

clc_status clc_reader_text(struct clc_reader *reader, const struct clc_text *text,
                           struct clc_arena *arena, const char **data)
{
    *data = "";
    if (!text->size)
        return clc_ok();
    struct clc_buffer file = {0};
    clc_status status = read_checked(&reader->catalog, text, arena, &file);
    if (clc_failed(status))
        status = catalog_note_damage(&reader->catalog, status);
    else if (!(*data = clc_arena_copy(arena, file.data, file.size)))
        status = clc_no_memory();
    clc_buffer_free(&file);
    return status;
}
