/* Writes one process's stream: records through per-thread logs, bytes through the chunk store.
 * Any thread may use a writer; a log belongs to one thread at a time. What a function has accepted
 * survives the process being killed. Nothing here raises a signal or trusts a descriptor to have
 * stayed open. */
#ifndef CLC_FORMAT_STREAM_WRITER_H
#define CLC_FORMAT_STREAM_WRITER_H

#include "format/record/call.h"
#include "format/store/pack.h"

struct clc_writer;
struct clc_log;

/* Claims the next process number in a capture directory that exists. */
CLC_CHECKED clc_status clc_writer_open(const char *capture, struct clc_writer **writer);
/* Bytes written so far. */
uint64_t clc_writer_size(const struct clc_writer *writer);
/* Says that the stream is incomplete, and why, without needing disk space. The first text stays. */
void clc_writer_mark_incomplete(struct clc_writer *writer, const char *why);
/* In a forked child: lets go of the parent's files. The writer and its logs must not be used. */
void clc_writer_abandon(struct clc_writer *writer);
/* Seals the stream and frees the writer, whose logs must be closed. A process that just ends
 * leaves a readable stream too, which clc_seal() can tidy. Accepts NULL. */
CLC_CHECKED clc_status clc_writer_close(struct clc_writer *writer);

CLC_CHECKED clc_status clc_log_open(struct clc_writer *writer, uint32_t thread,
                                    struct clc_log **log);
/* Accepts NULL. */
CLC_CHECKED clc_status clc_log_close(struct clc_log *log);
/* Whenever the log is full from now on, its records are split off as a log of their own and offered
 * to `take`. If that returns true, some thread must close them, which compresses and writes them.
 * A stream with a window offers none. */
void clc_log_share_packing(struct clc_log *log, bool (*take)(struct clc_log *full));
/* Closes one of those without opening a file. False: it stays as it is, and can be read. */
bool clc_log_close_aside(struct clc_log *log);

/* A time earlier than the log's last one is raised to it. `record` is the struct of its kind. */
CLC_CHECKED clc_status clc_log_record(struct clc_log *log, enum clc_kind kind, uint64_t time,
                                      const void *record);
/* `values` come from the clc_put functions. The function's record must be somewhere in the stream.
 * A call returns on the log that it entered on. */
CLC_CHECKED clc_status clc_log_entry(struct clc_log *log, uint64_t time, uint64_t call,
                                     uint32_t function, struct clc_bytes values);
CLC_CHECKED clc_status clc_log_return(struct clc_log *log, uint64_t time, uint64_t call,
                                      int64_t status, struct clc_bytes values);

/* Lets so many threads store chunks at once, for which the stream needs format version 2. Call it
 * at most once. */
CLC_CHECKED clc_status clc_log_spread(struct clc_log *log, uint64_t time, unsigned threads);

CLC_CHECKED clc_status clc_writer_text(struct clc_writer *writer, const void *data, size_t size,
                                       struct clc_text *text);
CLC_CHECKED clc_status clc_writer_content(struct clc_writer *writer, const void *data,
                                          uint64_t size, struct clc_content *content);

/* The two steps of clc_writer_content(), for a caller that spreads chunks over threads or knows
 * which ones changed. `chunk->hash` is given, and `chunk->location` is set. */
CLC_CHECKED clc_status clc_writer_chunk(struct clc_writer *writer, const void *data, size_t size,
                                        struct clc_chunk *chunk);
/* The same, and quicker, for bytes that nothing changes meanwhile. */
CLC_CHECKED clc_status clc_writer_steady_chunk(struct clc_writer *writer, const void *data,
                                               size_t size, struct clc_chunk *chunk);
/* With a NULL writer this only computes the content's hash. */
CLC_CHECKED clc_status clc_writer_tree(struct clc_writer *writer, const struct clc_chunk *chunks,
                                       uint64_t size, struct clc_content *content);

/* To read back what has been stored. It is good for a short while: the app may close any file. */
struct pack_reader clc_writer_pack(struct clc_writer *writer);

/* Has the stream keep only its last launches, in bounded space. Call it first, and then write a
 * window record. A content then stays for as long as a record in the window names it, it is held,
 * or a lease from before it was stored or held is open. clc_writer_content() and
 * clc_writer_text() take a hold. Holds and leases cost nothing in any other stream. */
void clc_writer_keep_window(struct clc_writer *writer);
/* Ends one such hold on each text and content that `build` names. */
void clc_writer_let_go(struct clc_writer *writer, struct clc_build *build);
/* Stores a chunk, or a content's root, at `place`, and moves a hold to it from the one there.
 * Either may be zeros. */
void clc_writer_hold(struct clc_writer *writer, struct clc_chunk *place, struct clc_chunk chunk);
/* Zero a lease first. The first accepts one that is open, and the second one that is not. */
void clc_writer_lease(struct clc_writer *writer, struct clc_lease *lease);
CLC_CHECKED clc_status clc_writer_end_lease(struct clc_writer *writer, struct clc_lease *lease);

#endif
