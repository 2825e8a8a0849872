/* The launch selection of `--kernel`: ids, ranges, globs and NAME#N, separated by commas.
 * Once parsed, any thread may match against it. */
#ifndef CLC_BASE_TEXT_SELECTOR_H
#define CLC_BASE_TEXT_SELECTOR_H

#include "base/status.h"

#include <stdint.h>

struct clc_selector;

CLC_CHECKED clc_status clc_selector_parse(const char *text, struct clc_selector **selector);
void clc_selector_free(struct clc_selector *selector);

/* A NULL selector matches everything. `ordinal` counts the launches of this name from 0. */
bool clc_selector_matches(const struct clc_selector *selector, uint64_t id, const char *name,
                          uint64_t ordinal);
/* Whether it matches no launch of this name, whatever its id and ordinal. */
bool clc_selector_excludes(const struct clc_selector *selector, const char *name);
/* Whether a pattern is the name itself, or a glob that fits it. */
bool clc_name_matches(const char *pattern, const char *name);
/* Whether one of the globs, which end with NULL, fits. `flags` are fnmatch()'s. */
bool clc_globs_match(const char *const *globs, const char *name, int flags);
/* The smallest id from `from` on that could match, so that a reader can skip. False: none. */
bool clc_selector_next(const struct clc_selector *selector, uint64_t from, uint64_t *id);

#endif
