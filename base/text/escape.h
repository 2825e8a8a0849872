/* Keeps users' text as text in other languages. Where a language cannot hold a byte (invalid UTF-8,
 * most control characters), it appears as the four characters \xNN. Any thread may call these. */
#ifndef CLC_BASE_TEXT_ESCAPE_H
#define CLC_BASE_TEXT_ESCAPE_H

#include "base/buffer.h"

#include <stdio.h>

enum clc_escape {
    CLC_ESCAPE_XML,      /* XML and HTML, in content or in a quoted attribute */
    CLC_ESCAPE_CSV,      /* one quoted field; a ' goes before what a spreadsheet would evaluate */
    CLC_ESCAPE_SHELL,    /* one word, quoted only if it needs to be */
    CLC_ESCAPE_LINE,     /* for a terminal, on one line: a newline becomes \n */
    CLC_ESCAPE_TERMINAL, /* for a terminal, keeping newlines and tabs */
};

void clc_escape(struct clc_buffer *out, enum clc_escape language, const char *text);
void clc_write_escaped(FILE *out, enum clc_escape language, const char *text);
/* Writes the markup as it is, and then the text, which may be NULL, escaped. */
void clc_write_xml(FILE *out, const char *markup, const char *text);

/* How many bytes the character at the front takes, or 0 if it is not valid UTF-8. */
size_t clc_utf8_length(const void *text, size_t size);

/* Writes bytes as Base64, for a data: URL. */
void clc_write_base64(FILE *out, const void *data, size_t size);

#endif
