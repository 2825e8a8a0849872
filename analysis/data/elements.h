/* An operand's memory as numbers: where each lies, and what people call it. An element is one
 * scalar, and offsets count bytes of the allocation. It lasts as long as its view. Any thread. */
#ifndef CLC_ANALYSIS_DATA_ELEMENTS_H
#define CLC_ANALYSIS_DATA_ELEMENTS_H

#include "analysis/data/operand.h"
#include "analysis/types/element.h"

struct clc_elements {
    const struct clc_launch_view *view;
    size_t index;
    struct clc_launch_operand operand;
    const struct clc_type *type;
    struct clc_span span; /* the whole items that have the type */
    bool gaps;            /* some items there are not the array's, as between a slice's rows */
    bool fresh;           /* a pool has just handed all of it out, so it holds junk */
};

struct clc_element {
    uint64_t offset;
    const struct clc_member *member;
    uint32_t lane;
    int64_t index; /* as in a struct clc_mismatch */
};

/* The type must outlive them. */
struct clc_elements clc_elements_of(const struct clc_launch_view *view, size_t index,
                                    const struct clc_type *type);
/* A parameter's type may go on past its label. This keeps only the label's elements if that byte is
 * among them, and else forgets the label. Call it before asking for a shape or a name. */
void clc_elements_focus(struct clc_elements *elements, uint64_t offset);
bool clc_elements_hold(const struct clc_elements *elements, uint64_t offset);
/* The part of `span` that lies in one chunk. */
struct clc_span clc_span_in_chunk(struct clc_span span, size_t chunk);

/* Visits, in order, the elements that start in `part`. Members that `wanted` refuses are left out.
 */
typedef void (*clc_element_handler)(const struct clc_member *member, uint64_t offset,
                                    void *context);
void clc_elements_visit(const struct clc_elements *elements, struct clc_span part,
                        bool (*wanted)(const struct clc_member *member), clc_element_handler visit,
                        void *context);
/* The scalar that starts at `bytes`, as clc_member_bits() gives it. */
uint64_t clc_element_bits(const struct clc_member *member, const uint8_t *bytes);

/* The element that holds a byte, or for padding the one before it. */
struct clc_element clc_element_at(const struct clc_elements *elements, uint64_t offset);
/* Reads an index, or coordinates such as "41,77" or "[41, 77]". */
CLC_CHECKED clc_status clc_element_parse(const struct clc_elements *elements, const char *text,
                                         struct clc_element *element);

/* In items: a label's, an image's, or that of a launch with one work-item for each; else flat. */
struct clc_shape clc_elements_shape(const struct clc_elements *elements);
/* Of the item that holds a byte, in that shape. */
void clc_element_coordinates(const struct clc_elements *elements, uint64_t offset,
                             uint64_t at[CLC_MAX_DIMENSIONS]);
/* Where the item with these coordinates starts. */
uint64_t clc_item_offset(const struct clc_elements *elements, const uint64_t *at);

/* Its label's name, its parameter's, or "arg2". It is not escaped. */
void clc_elements_name(const struct clc_elements *elements, struct clc_buffer *out);
/* "bfloat16[64,512]". */
void clc_elements_describe(const struct clc_elements *elements, struct clc_buffer *out);
/* The name and the item's coordinates: "y[41,77]". */
void clc_item_name(const struct clc_elements *elements, uint64_t offset, struct clc_buffer *out);
/* The same, down to the scalar: "bodies[12].mass", "forces[3].s2". */
void clc_element_name(const struct clc_elements *elements, uint64_t offset, struct clc_buffer *out);

#endif
