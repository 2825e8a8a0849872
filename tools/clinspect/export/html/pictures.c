/* Small pictures of memory. Equal memory is drawn once, and two budgets keep the report small and
 * quick to make. */
#include "analysis/data/figures.h"
#include "analysis/data/render.h"
#include "base/text/escape.h"
#include "base/text/terminal.h"
#include "tools/clinspect/export/html/report.h"

#include <math.h>

enum {
    SIDE = 144,
    MOST_PICTURES = 2000,
    MOST_PICTURE_BYTES = 6 << 20,
    MOST_PICTURED_BYTES = 1 << 30,
};

struct picture {
    struct clc_buffer png; /* empty where it could not be drawn */
    double low, high;      /* of the finite scalars; NaN where there is none */
};

/* A picture's own scale is that of its blocks, or of its format, so it says little of the data. */
static clc_status draw(struct picture *picture, const struct clc_array *array,
                       const struct clc_launch *launch)
{
    struct clc_figures figures[CLC_MAX_MEMBERS];
    CLC_TRY(clc_array_figures(array, figures));
    picture->low = picture->high = NAN;
    for (uint32_t m = 0; m < array->type->member_count; m++) {
        const struct clc_member *member = &array->type->members[m];
        if (!figures[m].finite)
            continue;
        picture->low = fmin(picture->low, clc_member_number(member, figures[m].min));
        picture->high = fmax(picture->high, clc_member_number(member, figures[m].max));
    }
    return clc_render_thumbnail(array, launch, SIDE, &picture->png);
}

int64_t report_picture(struct report *report, const struct clc_array *array,
                       const struct clc_launch *launch, bool (*is_private)(void *), void *context)
{
    struct clc_hash content = array->content->root.hash;
    uint64_t key[] = {content.low,
                      content.high,
                      array->offset,
                      array->size,
                      array->type->size,
                      array->type->members[0].scalar,
                      array->image ? array->image->width : 0,
                      launch->dimensions > 1 ? launch->global[0] : 0};
    report->pictures.value_size = sizeof(struct picture);
    struct picture *picture = clc_dictionary_find(&report->pictures, key, sizeof key);
    if (!picture && report->pictures.count < MOST_PICTURES &&
        report->picture_bytes < MOST_PICTURE_BYTES &&
        report->pictured_bytes + array->size <= MOST_PICTURED_BYTES &&
        (picture = clc_dictionary_add(&report->pictures, key, sizeof key))) {
        clc_status status = is_private(context) ? clc_ok() : draw(picture, array, launch);
        if (clc_failed(status))
            clc_buffer_free(&picture->png);
        if (status.code == CLC_DAMAGED && !report->damaged)
            clc_print_warning("%s", status.message);
        report->damaged |= status.code == CLC_DAMAGED;
        report->picture_bytes += picture->png.size;
        report->pictured_bytes += array->size;
    }
    return picture && picture->png.size ? (int64_t)clc_dictionary_index(picture) : -1;
}

void report_write_pictures(struct report *report)
{
    struct clc_json *json = &report->json;
    clc_json_begin_array(json, "pictures");
    for (size_t i = 0; i < report->pictures.count; i++) {
        const struct picture *picture = clc_dictionary_at(&report->pictures, i);
        clc_json_begin_object(json, NULL);
        /* Base64 needs no escapes, so it can go straight between the quotes. */
        clc_json_raw(json, "png", "\"");
        clc_write_base64(json->out, picture->png.data, picture->png.size);
        fputc('"', json->out);
        clc_json_double(json, "low", picture->low);
        clc_json_double(json, "high", picture->high);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

void report_free_pictures(struct report *report)
{
    for (size_t i = 0; i < report->pictures.count; i++)
        clc_buffer_free(&((struct picture *)clc_dictionary_at(&report->pictures, i))->png);
    clc_dictionary_free(&report->pictures);
}
