/* Shows a recorded call of any domain, as a line in the style of strace or as JSON. It trusts
 * nothing in the call. A function that this version does not describe is shown from its record.
 * One thread at a time for each reader. */
#ifndef CLC_FORMAT_API_PRINT_H
#define CLC_FORMAT_API_PRINT_H

#include "base/text/json.h"
#include "format/stream/reader.h"

/* Zero-initialise it, then set what you need. */
struct clc_call_printer {
    struct clc_reader *reader; /* where sources are read from; NULL shows only their sizes */
    bool full;                 /* a line does not shorten long strings, bytes and lists */
    struct clc_buffer word;
    struct clc_arena arena;
};

void clc_call_printer_free(struct clc_call_printer *printer);

/* Appends "name(arguments) = result", safe for a terminal. */
void clc_print_call(struct clc_call_printer *printer, const struct clc_call *call,
                    struct clc_buffer *out);
/* Writes the members "args", "status" and, where the function has one, "result". */
void clc_print_call_json(struct clc_call_printer *printer, const struct clc_call *call,
                         struct clc_json *json);
/* Whether the call returned a status other than success. */
bool clc_call_failed(const struct clc_call *call);

#endif
