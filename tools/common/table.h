/* Prints rows in aligned columns, in bounded memory: the first rows set the widths, and later ones
 * are printed as they come. Cells may hold any bytes. Start with CLC_TABLE(). */
#ifndef CLC_TOOLS_COMMON_TABLE_H
#define CLC_TOOLS_COMMON_TABLE_H

#include "base/buffer.h"
#include "base/text/terminal.h"

#define CLC_MAX_COLUMNS 16

struct clc_column {
    const char *title;
    bool right;  /* for numbers */
    bool hidden; /* its cells are still given, and dropped */
};

struct clc_table {
    FILE *out;
    const struct clc_column *columns;
    size_t column_count;
    unsigned indent;
    /* Private. */
    struct clc_buffer held, cell;
    size_t widths[CLC_MAX_COLUMNS], column, rows;
    bool started;
};

#define CLC_TABLE(titles, spaces)                                                                  \
    {                                                                                              \
        .out = stdout, .columns = (titles), .column_count = CLC_COUNT(titles), .indent = (spaces)  \
    }

/* On stdout, after an empty line. */
void clc_print_heading(const char *title);
/* Adds the next cell. A row ends after its last column. */
void clc_table_cell(struct clc_table *table, const char *format, ...) CLC_PRINTF(2, 3);
void clc_table_styled(struct clc_table *table, enum clc_style style, const char *text);
/* Prints what is left and frees the table. A table without rows prints nothing. */
CLC_CHECKED clc_status clc_table_end(struct clc_table *table);

#endif
