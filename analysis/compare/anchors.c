#include "analysis/compare/anchors.h"

#include "analysis/data/operand.h"

#include <CL/cl.h>
#include <string.h>
#include <sys/param.h>

/* A table ends after so many words, or so many in a row that are no pointers. */
#define MAX_TABLE_WORDS 2048
#define MAX_TABLE_GAP 32
#define MAX_ANCHORS 8192
/* So many anchors that are no operands may be tables in their turn. */
#define MAX_NESTED 64

static void add_operand(const struct clc_side *const sides[2], const int operands[2],
                        struct clc_buffer *anchors)
{
    struct clc_anchor anchor = {.operand = {operands[0], operands[1]}};
    uint64_t labelled[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        if (operands[i] < 0)
            continue;
        const struct clc_launch_view *view = sides[i]->view;
        struct clc_launch_operand operand = clc_operand(view, (size_t)operands[i]);
        anchor.memory[i] = operand.memory;
        anchor.place[i] = operand.shown.offset;
        anchor.read_only |=
            clc_launch_parameter(view, (size_t)operands[i])->qualifiers & CL_KERNEL_ARG_TYPE_CONST;
        if (operand.label && (!anchor.typed || operand.shown.size < anchor.typed))
            anchor.typed = operand.shown.size;
        if (operand.label && !operand.label->incidental) {
            anchor.fresh |= operand.label->fresh;
            labelled[i] = operand.shown.offset - operand.typed.offset + 1;
            anchor.extent[i] = operand.typed.size;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        if (labelled[0] && labelled[1])
            anchor.place[i] -= labelled[i] - 1;
        else
            anchor.extent[i] = 0;
    }
    anchor.typed = anchor.extent[0] ? 0 : anchor.typed;
    if (anchor.memory[0] || anchor.memory[1])
        clc_buffer_append(anchors, &anchor, sizeof anchor);
}

static const struct clc_launch_memory *pointee(const struct clc_launch_view *view, uint64_t word)
{
    for (size_t i = 0; word >> 32 && i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        if (allocation->address && word - allocation->address < allocation->size)
            return &view->memory[i];
    }
    return NULL;
}

static bool is_listed(const struct clc_buffer *anchors, const struct clc_anchor *anchor)
{
    const struct clc_anchor *all = (const void *)anchors->data;
    for (size_t i = 0; i < anchors->size / sizeof *all; i++)
        if (all[i].place[0] == anchor->place[0] && all[i].place[1] == anchor->place[1] &&
            all[i].memory[0] == anchor->memory[0] && all[i].memory[1] == anchor->memory[1])
            return true;
    return false;
}

static void add_variables(const struct clc_launch_view *expected,
                          const struct clc_launch_view *actual, struct clc_buffer *anchors)
{
    for (size_t i = 0; i < expected->memory_count; i++) {
        const char *symbol = expected->memory[i].allocation.symbol;
        for (size_t j = 0; *symbol && j < actual->memory_count; j++) {
            struct clc_anchor anchor = {{&expected->memory[i], &actual->memory[j]},
                                        .operand = {-1, -1}};
            if (strcmp(symbol, actual->memory[j].allocation.symbol) == 0 &&
                !is_listed(anchors, &anchor))
                clc_buffer_append(anchors, &anchor, sizeof anchor);
        }
    }
}

static clc_status add_table(const struct clc_side *const sides[2], struct clc_anchor table,
                            struct clc_buffer *anchors)
{
    uint64_t words[2][MAX_TABLE_WORDS], count = MAX_TABLE_WORDS;
    for (size_t i = 0; i < 2; i++) {
        if (!table.memory[i] || !clc_content_stored(&table.memory[i]->before.content))
            return clc_ok();
        count = MIN(count, (table.memory[i]->allocation.size - table.place[i]) / sizeof **words);
        if (table.extent[i])
            count = MIN(count, table.extent[i] / sizeof **words);
    }
    for (size_t i = 0; count && i < 2; i++)
        CLC_TRY(clc_reader_content(sides[i]->reader, &table.memory[i]->before.content,
                                   table.place[i], count * sizeof **words, words[i]));
    for (size_t at = 0, gap = 0;
         at < count && gap++ < MAX_TABLE_GAP && anchors->size < MAX_ANCHORS * sizeof table; at++) {
        struct clc_anchor anchor = {.operand = {-1, -1}};
        for (size_t i = 0; i < 2; i++)
            if ((anchor.memory[i] = pointee(sides[i]->view, words[i][at])))
                anchor.place[i] = words[i][at] - anchor.memory[i]->allocation.address;
        if (!anchor.memory[0] || !anchor.memory[1])
            continue;
        if (!is_listed(anchors, &anchor))
            clc_buffer_append(anchors, &anchor, sizeof anchor);
        gap = 0;
    }
    return clc_ok();
}

void clc_anchors_of_operands(const struct clc_side *const sides[2], struct clc_buffer *anchors)
{
    const struct clc_launch_view *expected = sides[0]->view, *actual = sides[1]->view;
    clc_buffer_clear(anchors);
    for (size_t i = 0; i < expected->operand_count; i++) {
        const struct clc_argument *partner = clc_partner_argument(expected, i, actual);
        if (partner || i < expected->launch.argument_count)
            add_operand(sides,
                        (int[]){(int)i, partner ? (int)(partner - actual->launch.arguments) : -1},
                        anchors);
    }
}

clc_status clc_anchors_find(const struct clc_side *const sides[2], struct clc_buffer *anchors)
{
    clc_anchors_of_operands(sides, anchors);
    size_t most = anchors->size / sizeof(struct clc_anchor) + MAX_NESTED;
    add_variables(sides[0]->view, sides[1]->view, anchors);
    for (size_t i = 0; i < MIN(most, anchors->size / sizeof(struct clc_anchor)); i++)
        CLC_TRY(add_table(sides, ((const struct clc_anchor *)anchors->data)[i], anchors));
    return clc_buffer_status(anchors);
}
