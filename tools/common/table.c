#include "tools/common/table.h"

#include "base/text/escape.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* A wider cell pushes the rest of its own row aside, not its whole column. */
enum {
    HELD_ROWS = 1000,
    WIDEST_COLUMN = 71
};

void clc_print_heading(const char *title)
{
    printf("\n%s%s%s\n", clc_style(stdout, CLC_STYLE_BOLD), title,
           clc_style(stdout, CLC_STYLE_PLAIN));
}

static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void widen(struct clc_table *table, size_t column, const char *text)
{
    size_t width = width_of(text);
    if (width > WIDEST_COLUMN)
        width = WIDEST_COLUMN;
    if (width > table->widths[column])
        table->widths[column] = width;
}

/* `*gap` is the blank space that is owed; none is printed at the end of a line. */
static void print_cell(const struct clc_table *table, size_t column, enum clc_style style,
                       const char *text, size_t *gap)
{
    if (column == 0)
        *gap = table->indent;
    if (!table->columns[column].hidden) {
        size_t width = width_of(text);
        size_t padding = width < table->widths[column] ? table->widths[column] - width : 0;
        bool right = table->columns[column].right, styled = style != CLC_STYLE_PLAIN;
        *gap += right ? padding : 0;
        if (*text) {
            fprintf(table->out, "%*s%s%s%s", (int)*gap, "",
                    styled ? clc_style(table->out, style) : "", text,
                    styled ? clc_style(table->out, CLC_STYLE_PLAIN) : "");
            *gap = 0;
        }
        *gap += 2 + (right ? 0 : padding);
    }
    if (column + 1 == table->column_count)
        fputc('\n', table->out);
}

static void print_titles(struct clc_table *table)
{
    size_t gap = 0;
    bool any = false;
    for (size_t i = 0; i < table->column_count; i++)
        any |= table->columns[i].title && *table->columns[i].title;
    for (size_t i = 0; any && i < table->column_count; i++) {
        const char *title = table->columns[i].title ? table->columns[i].title : "";
        widen(table, i, title);
        print_cell(table, i, CLC_STYLE_BOLD, title, &gap);
    }
    table->started = true;
}

/* A held cell is a byte for its style, its text and a NUL. */
static void print_held(struct clc_table *table)
{
    if (table->held.size == 0 || table->held.failed || table->column != 0)
        return;
    clc_clear_transient();
    if (!table->started)
        print_titles(table);
    size_t gap = 0;
    for (size_t at = 0, cell = 0; at < table->held.size; cell++) {
        const char *text = (const char *)table->held.data + at + 1;
        print_cell(table, cell % table->column_count, table->held.data[at], text, &gap);
        at += strlen(text) + 2;
    }
    clc_buffer_clear(&table->held);
}

void clc_table_styled(struct clc_table *table, enum clc_style style, const char *text)
{
    clc_buffer_clear(&table->cell);
    clc_escape(&table->cell, CLC_ESCAPE_LINE, text);
    const char *escaped = clc_buffer_text(&table->cell);
    widen(table, table->column, escaped);
    clc_buffer_append(&table->held, &(uint8_t){(uint8_t)style}, 1);
    clc_buffer_append(&table->held, escaped, strlen(escaped) + 1);
    table->held.failed |= table->cell.failed;
    if (++table->column < table->column_count)
        return;
    table->column = 0;
    if (++table->rows % HELD_ROWS == 0)
        print_held(table);
}

void clc_table_cell(struct clc_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    table->held.failed |= !text;
    clc_table_styled(table, CLC_STYLE_PLAIN, text ? text : "");
    free(text);
}

clc_status clc_table_end(struct clc_table *table)
{
    while (table->column != 0)
        clc_table_styled(table, CLC_STYLE_PLAIN, "");
    print_held(table);
    clc_status status = clc_buffer_status(&table->held);
    clc_buffer_free(&table->held);
    clc_buffer_free(&table->cell);
    return status;
}
