/* The HTML page that clinspect and cldiff write: fixed markup, one script, and their data as JSON.
 * page/types.d.ts describes the data. Zero-initialise a page, and always end it with
 * clc_page_close(). For the main thread. */
#ifndef CLC_TOOLS_COMMON_REPORT_PAGE_H
#define CLC_TOOLS_COMMON_REPORT_PAGE_H

#include "analysis/launches/selection.h"
#include "base/dictionary.h"
#include "base/text/json.h"
#include "tools/common/output.h"

/* What many launches share is written once, in a list, and goes by its number there. */
enum clc_page_list {
    CLC_PAGE_KERNELS,
    CLC_PAGE_SOURCES,
    CLC_PAGE_ARGUMENTS,
    CLC_PAGE_TYPES,
    CLC_PAGE_ARRAYS,
    CLC_PAGE_BLOBS,
    CLC_PAGE_LIST_COUNT,
};

struct clc_page {
    struct clc_json json; /* for members of the data */
    bool one_launch;      /* its arrays may then be larger */
    bool damaged;         /* some memory was */
    /* For the files of this folder. */
    const char *path;
    struct clc_output output;
    struct clc_json lists[CLC_PAGE_LIST_COUNT];
    struct clc_dictionary keys[CLC_PAGE_LIST_COUNT], strings;
    uint64_t string_bytes, source_bytes, blob_bytes, read_bytes;
};

CLC_CHECKED clc_status clc_page_open(struct clc_page *page, const char *path);
CLC_CHECKED clc_status clc_page_commit(struct clc_page *page);
void clc_page_close(struct clc_page *page);

/* Writes a text as its number in the table of strings, or in place once that table is full. */
void clc_page_string(struct clc_page *page, const char *key, const char *text);
/* Likewise for a kernel's name, of which the page also learns the short form. */
void clc_page_kernel(struct clc_page *page, const char *key, const char *name);
/* Writes what the page's commands need to know of a capture, which may be NULL. */
void clc_page_capture(struct clc_page *page, struct clc_capture *capture);
/* Writes a member for each option of the selection that was given. */
void clc_page_selection(struct clc_page *page, const struct clc_selection *selection);
/* Writes the number of the launch's source. `owner` tells the readers of one page apart. */
void clc_page_source(struct clc_page *page, const char *key, struct clc_reader *reader,
                     uint64_t owner, const struct clc_launch_view *view);

/* `write` writes one value to the page. That goes to a list, and its number takes its place. */
void clc_page_share(struct clc_page *page, enum clc_page_list list, void (*write)(void *context),
                    void *context);
/* Gives the number of the entry with this key. True: it is new, and the caller must write it. */
bool clc_page_enter(struct clc_page *page, enum clc_page_list list, const void *key, size_t size,
                    size_t *number);

#endif
