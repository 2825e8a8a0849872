/* Has libclang parse a recorded build, as its device would have. The parse runs in a child process
 * with bounded time and memory, which sees only the recorded files: so a capture may come from
 * anyone, and no LLVM enters a process that has a driver. Never call this inside an app. */
#ifndef CLC_ANALYSIS_CLANG_PARSE_H
#define CLC_ANALYSIS_CLANG_PARSE_H

#include "analysis/source/load.h"

#include <clang-c/Index.h>

/* In a visitor, CLANG(getCursorKind)(cursor) calls clang_getCursorKind(). */
#define CLANG(name)                                                                                \
    ({                                                                                             \
        static void *found_;                                                                       \
        (__typeof__(&clang_##name))(found_ ? found_ : (found_ = clc_libclang("clang_" #name)));    \
    })
void *clc_libclang(const char *function);
/* Copies a string of libclang's, cut to fit, and disposes of it. Returns `text`. */
char *clc_clang_text(CXString string, char *text, size_t size);
/* Whether the unit has no error. */
bool clc_clang_sound(CXTranslationUnit unit);

enum {
    CLC_PARSE_BODIES = 1, /* of functions, which take most of the time */
    CLC_PARSE_MACROS = 2, /* cursors for directives and expansions */
    /* Where the source asks about macros that a vendor may have defined, such as __x86_64__, visit
     * it again under each other answer. Those units may have errors. */
    CLC_PARSE_DOUBTS = 4,
};

/* Runs in the child, so all that comes back is what it appends to `answer`. Files have the paths
 * of the tree, and the program's source is the main file. */
typedef void (*clc_unit_visitor)(CXTranslationUnit unit, void *context, struct clc_buffer *answer);

/* `device` is an id in the reader. It fails without libclang, and on any error in the source. */
CLC_CHECKED clc_status clc_parse_build(struct clc_reader *reader, const struct clc_build *build,
                                       uint64_t device, unsigned flags, clc_unit_visitor visit,
                                       void *context, struct clc_buffer *answer);
/* Parses a small program, and appends the version of libclang. */
CLC_CHECKED clc_status clc_libclang_check(struct clc_buffer *version);
/* child.c. Gives the status of `work`, and appends what it put in its `answer`. */
CLC_CHECKED clc_status clc_clang_child(clc_status (*work)(void *context, struct clc_buffer *answer),
                                       void *context, struct clc_buffer *answer);

#endif
