/* Reads the directives of OpenCL C, and the words of build options, as a compiler would.
 * Any thread may call these functions; results lie in the arena. */
#ifndef CLC_FORMAT_DIRECTIVES_H
#define CLC_FORMAT_DIRECTIVES_H

#include "format/base/arena.h"

/* `#include "a.h"` has the name "include" and the rest "\"a.h\"", without comments. */
struct clc_directive {
    const char *name, *rest;
};

/* Moves `text` past the next directive. False at the end. */
bool clc_directive_next(const char **text, struct clc_arena *arena,
                        struct clc_directive *directive);
/* Moves `options` past the next word, and returns it without its quotes. NULL at the end. */
const char *clc_option_next(const char **options, struct clc_arena *arena);

#endif
