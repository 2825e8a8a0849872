/* Finds the library that one of our stand-ins hides. Any thread may call these functions.
 * A library fits if it has `symbol` and is not a stand-in. */
#ifndef CLC_CAPTURE_CALLS_SEARCH_H
#define CLC_CAPTURE_CALLS_SEARCH_H

/* Each returns a handle from dlopen(), or NULL. */
void *search_open(const char *path, const char *symbol);
/* Looks where the dynamic linker would have looked next. `usual`, which may be NULL, is what it
 * found for the launcher. */
void *search_library(const char *name, const char *symbol, const char *usual);

#endif
