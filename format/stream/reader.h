/* Reads one process's stream, sealed or not, trusting nothing in it. One thread at a time, except
 * where a function says otherwise. Damage to one block or chunk fails only what needs it, with
 * CLC_DAMAGED and the file's name. */
#ifndef CLC_FORMAT_STREAM_READER_H
#define CLC_FORMAT_STREAM_READER_H

#include "format/record/call.h"
#include "format/record/long_run.h"

/* Opens the message of a caller that finds records at odds with each other. */
#define CLC_RECORDS_DAMAGED "records.bin is damaged: "

struct clc_reader;

struct clc_stream_info {
    unsigned number;
    unsigned version;                  /* of the format: the least that reads it rightly */
    const struct clc_process *process; /* never NULL, but empty if its record is lost */
    uint64_t calls, launches;
    uint64_t launch_limit; /* above every launch id; ids have gaps in a trimmed capture */
    uint64_t first_ns, last_ns;
    uint64_t record_bytes, pack_bytes;
    bool ended;               /* the process reached exit() */
    bool running;             /* it is still writing */
    const char *incomplete;   /* why capture stopped saving something, or "" */
    struct clc_window window; /* all 0 without --keep-last */
    bool stopped;             /* by --stop-on */
    struct clc_stop_point stop;
};

/* Whether --keep-last has dropped the start of the run, or the rest of it after a stop. */
static inline bool clc_stream_is_cut(const struct clc_stream_info *info)
{
    return info->window.first_ns || info->window.first_call ||
           (info->window.launches && info->stopped);
}

CLC_CHECKED clc_status clc_reader_open(const char *capture, unsigned number,
                                       struct clc_reader **reader);
void clc_reader_close(struct clc_reader *reader);
const struct clc_stream_info *clc_reader_info(const struct clc_reader *reader);
/* The first damage that any function has met so far. A cursor steps over a damaged block, so check
 * this after a walk, before calling its result whole. */
CLC_CHECKED clc_status clc_reader_damage(const struct clc_reader *reader);
/* Fails if a later release wrote a kind of record into the stream that this one does not know, or
 * such a field into a record that has been read so far: a copy would lose it. */
CLC_CHECKED clc_status clc_reader_understood(const struct clc_reader *reader);

/* Decodes the record of this kind and id into `record`, without reading the ones before it.
 * CLC_NOT_FOUND means that it was never written, and CLC_DAMAGED that it may have been.
 * CLC_RECORD_ENTRY gives a struct clc_call. */
CLC_CHECKED clc_status clc_reader_find(struct clc_reader *reader, enum clc_kind kind, uint64_t id,
                                       struct clc_arena *arena, void *record);
/* The same for a record that need not be there, and quicker where it is not. */
CLC_CHECKED clc_status clc_reader_find_optional(struct clc_reader *reader, enum clc_kind kind,
                                                uint64_t id, struct clc_arena *arena, void *record,
                                                bool *found);
uint64_t clc_reader_count(const struct clc_reader *reader, enum clc_kind kind);
/* The smallest id of this kind that is `from` or above. False: there is none. */
bool clc_reader_next_id(struct clc_reader *reader, enum clc_kind kind, uint64_t from, uint64_t *id);

/* A record as a cursor meets it. `data` is a struct clc_call for CLC_RECORD_ENTRY, joined with its
 * return, and otherwise the struct of its kind. It lasts until the cursor's next step. */
struct clc_record {
    enum clc_kind kind;
    uint32_t thread;
    uint64_t time;
    void *data;
};

#define CLC_KIND_BIT(kind) ((uint64_t)1 << (kind))
#define CLC_ALL_KINDS UINT64_MAX

/* Walks the records of some kinds in order of time, across threads, in bounded memory. */
struct clc_cursor;
CLC_CHECKED clc_status clc_cursor_open(struct clc_reader *reader, uint64_t kinds,
                                       struct clc_cursor **cursor);
bool clc_cursor_next(struct clc_cursor *cursor, struct clc_record *record);
void clc_cursor_close(struct clc_cursor *cursor);

/* The text, followed by a NUL. */
CLC_CHECKED clc_status clc_reader_text(struct clc_reader *reader, const struct clc_text *text,
                                       struct clc_arena *arena, const char **data);
/* Where that text lies, relative to the capture directory. NULL for an empty one. */
const char *clc_reader_text_path(const struct clc_reader *reader, const struct clc_text *text,
                                 struct clc_arena *arena);

/* The next three may be called from several threads at once. Every chunk is checked against its
 * hash. A content that was not stored gives CLC_NOT_FOUND. */
CLC_CHECKED clc_status clc_reader_content(const struct clc_reader *reader,
                                          const struct clc_content *content, uint64_t offset,
                                          uint64_t size, void *data);
/* Names `count` of a content's chunks, from number `first`, without reading them. */
CLC_CHECKED clc_status clc_reader_chunks(const struct clc_reader *reader,
                                         const struct clc_content *content, size_t first,
                                         size_t count, struct clc_chunk *chunks);
CLC_CHECKED clc_status clc_reader_chunk(const struct clc_reader *reader,
                                        const struct clc_chunk *chunk, size_t size, void *data);

#endif
