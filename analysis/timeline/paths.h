/* Words call paths and the places that calls came from. Start with `{.names = names}`.
 * A result lasts until the next call. */
#ifndef CLC_ANALYSIS_TIMELINE_PATHS_H
#define CLC_ANALYSIS_TIMELINE_PATHS_H

#include "analysis/timeline/names.h"
#include "format/stream/reader.h"

#define USUAL_PATH_DEPTH 4

struct paths {
    struct names *names;
    uint64_t depth; /* the most frames of paths_brief(); with 0 it leaves none out */
    /* Private. */
    unsigned process;
    struct clc_dictionary known; /* by path id and form */
    size_t known_bytes;
    struct clc_buffer text;
    struct clc_arena arena, known_texts;
};

/* 0 where the call's path was not recorded. */
uint64_t paths_of_call(struct paths *paths, struct clc_reader *reader, uint64_t call);
/* The functions, outermost first, as folded frames. "" for path 0. */
const char *paths_folded(struct paths *paths, struct clc_reader *reader, uint64_t path);
/* Likewise with bare names, and with one name for all of a library's code that has no symbol. */
const char *paths_functions(struct paths *paths, struct clc_reader *reader, uint64_t path);
/* For people: "lib::sort < solve (app.cpp:7) < main (app.cpp:12)". See frames_condense(). */
const char *paths_brief(struct paths *paths, struct clc_reader *reader, uint64_t path);
const char *paths_innermost(struct paths *paths, struct clc_reader *reader, uint64_t path);
/* "file.c:12", in the app's own code if any is on the path. NULL where that was not recorded. */
const char *paths_place_of_call(struct paths *paths, struct clc_reader *reader, uint64_t call);
void paths_free(struct paths *paths);

/* Appends a frame to a folded stack: on one line, and with a semicolon only between frames. */
void fold_frame(struct clc_buffer *stack, const char *name);

#endif
