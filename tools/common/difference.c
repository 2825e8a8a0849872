#include "tools/common/difference.h"

#include "analysis/data/operand.h"
#include "base/text/human.h"

#include <inttypes.h>
#include <math.h>

static bool has_errors(const struct clc_difference *difference)
{
    return difference->count > difference->not_finite + difference->opaque;
}

static void print_coordinates(const char *before, const struct clc_shape *at,
                              struct clc_buffer *out)
{
    for (size_t i = 0; i < at->count; i++)
        clc_buffer_printf(out, "%s%s%" PRIu64 "%s", i ? "" : before, i ? "," : "[", at->sizes[i],
                          i + 1 == at->count ? "]" : "");
}

void clc_describe_difference(const struct clc_difference *difference, struct clc_buffer *out)
{
    const char *type = *difference->array ? difference->array : difference->type;
    if (difference->argument >= 0 && clc_names_inner_pointer(difference->name))
        clc_buffer_printf(out, "argument %s (%s): ", difference->name, type);
    else if (difference->argument >= 0)
        clc_buffer_printf(out, "argument %d (%s%s%s): ", difference->argument, difference->name,
                          *difference->name ? ", " : "", type);
    else
        clc_buffer_printf(out, "%s (%s): ", difference->name, type);

    bool resized = difference->expected_size != difference->actual_size;
    if (resized)
        clc_buffer_printf(out, "has %s, not %s",
                          clc_human_plural(difference->actual_size, "byte", "bytes").text,
                          clc_human_count(difference->expected_size).text);
    else if (difference->by_hash)
        clc_buffer_printf(out, "the hashes differ; the contents were not saved");
    else if (difference->count == 0)
        clc_buffer_printf(out, "the images differ in format or shape");
    if (difference->count)
        clc_buffer_printf(out, "%s%s of %s %s, first at index %" PRId64, resized ? "; " : "",
                          clc_human_count(difference->count).text,
                          clc_human_plural(difference->elements, "element", "elements").text,
                          difference->count == 1 ? "differs" : "differ",
                          difference->samples[0].index);
    if (difference->count)
        print_coordinates(", element ", &difference->samples[0].at, out);
}

void clc_describe_errors(const struct clc_difference *difference, struct clc_buffer *out)
{
    if (has_errors(difference))
        clc_buffer_printf(out, "largest error: %.3g absolute, %.3g relative",
                          difference->max_absolute, difference->max_relative);
    if (difference->count > difference->not_finite + difference->opaque + difference->integers)
        clc_buffer_printf(out, ", %s ULP", clc_human_count(difference->max_ulp).text);
    if (difference->not_finite)
        clc_buffer_printf(out, "%s%s with a NaN or an infinity", has_errors(difference) ? "; " : "",
                          clc_human_count(difference->not_finite).text);
}

static void explain_sample(const struct clc_mismatch *sample, struct clc_buffer *out)
{
    char expected[CLC_SCALAR_TEXT], actual[CLC_SCALAR_TEXT];
    const struct clc_member *member = &sample->member;
    clc_member_format(member, sample->expected, expected);
    clc_member_format(member, sample->actual, actual);
    print_coordinates("", &sample->at, out);
    if (!sample->at.count)
        clc_buffer_printf(out, "[%" PRId64 "]", sample->index);
    else if (member->count > 1)
        clc_buffer_printf(out, " (index %" PRId64 ")", sample->index);
    clc_buffer_printf(out, "%s%s expected %s, got %s", *member->name ? " " : "", member->name,
                      expected, actual);
    if (isnan(clc_member_number(member, sample->expected)) &&
        isnan(clc_member_number(member, sample->actual)))
        clc_buffer_printf(out, " (bits 0x%" PRIx64 " and 0x%" PRIx64 ")", sample->expected,
                          sample->actual);
}

void clc_explain_difference(const struct clc_difference *difference, unsigned indent,
                            struct clc_buffer *out)
{
    int inner = (int)indent + 2;
    clc_buffer_printf(out, "%*s", (int)indent, "");
    clc_describe_difference(difference, out);
    for (size_t i = 0; i < difference->sample_count; i++) {
        clc_buffer_printf(out, "\n%*s", inner, "");
        explain_sample(&difference->samples[i], out);
    }
    if (difference->count > difference->opaque)
        clc_buffer_printf(out, "\n%*s", inner, "");
    clc_describe_errors(difference, out);
    if (difference->unordered)
        clc_buffer_printf(out, "\n%*scompared in any order: these are the items without a partner",
                          inner, "");
    if (difference->padding)
        clc_buffer_printf(out,
                          "\n%*s%s in the type's padding, which a kernel can reach as another type",
                          inner, "", clc_human_plural(difference->padding, "lies", "lie").text);
    if (difference->doubtful)
        clc_buffer_printf(out,
                          "\n%*sunwritten bytes, padding or SVM addresses may be all that differs",
                          inner, "");
    if (difference->strict)
        clc_buffer_printf(out, "\n%*sthe tolerance does not apply: %s", inner, "",
                          difference->by_hash
                              ? "that needs a capture made with --memory full"
                              : "its type is unknown; give one in --rules, such as 'type: float'");
    else if (difference->exact)
        clc_buffer_printf(out,
                          "\n%*sthe tolerance does not apply to integers; in --rules, give "
                          "'integers: true', or their real type, such as 'type: float'",
                          inner, "");
    clc_buffer_printf(out, "\n");
}

void clc_json_argument(struct clc_json *json, const char *key, int64_t index, const char *name)
{
    if (index >= 0 && clc_names_inner_pointer(name))
        clc_json_string(json, key, name);
    else
        clc_json_optional(json, key, (uint64_t)index, index >= 0);
}

void clc_json_scalar(struct clc_json *json, const char *key, const struct clc_member *member,
                     uint64_t bits)
{
    char text[CLC_SCALAR_TEXT];
    double number = clc_member_number(member, bits);
    clc_member_format(member, bits, text);
    if (clc_scalar_info(member->scalar)->class == CLC_CLASS_OPAQUE)
        clc_json_unsigned(json, key, bits);
    else if (isfinite(number))
        clc_json_raw(json, key, text);
    else
        clc_json_double(json, key, number);
}

static void json_samples(struct clc_json *json, const struct clc_difference *difference)
{
    clc_json_begin_array(json, "samples");
    for (size_t i = 0; i < difference->sample_count; i++) {
        const struct clc_mismatch *sample = &difference->samples[i];
        clc_json_begin_object(json, NULL);
        clc_json_signed(json, "index", sample->index);
        if (sample->at.count)
            clc_json_numbers(json, "coordinates", sample->at.sizes, sample->at.count);
        if (*sample->member.name)
            clc_json_string(json, "member", sample->member.name);
        clc_json_scalar(json, "expected", &sample->member, sample->expected);
        clc_json_scalar(json, "actual", &sample->member, sample->actual);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

void clc_json_difference(struct clc_json *json, const struct clc_difference *difference)
{
    clc_json_argument(json, "arg", difference->argument, difference->name);
    clc_json_string(json, "name", difference->name);
    if (difference->count) {
        clc_json_string(json, "type", clc_scalar_info(difference->samples[0].member.scalar)->name);
        clc_json_signed(json, "index", difference->samples[0].index);
        if (difference->samples[0].at.count)
            clc_json_numbers(json, "coordinates", difference->samples[0].at.sizes,
                             difference->samples[0].at.count);
        clc_json_unsigned(json, "count", difference->count);
    } else {
        clc_json_string(json, "type", difference->type);
        clc_json_null(json, "index");
        clc_json_null(json, "count");
    }
    clc_json_string(json, "item_type", difference->type);
    clc_json_unsigned(json, "elements", difference->elements);
    clc_json_bool(json, "written", difference->written);
    clc_json_bool(json, "by_hash", difference->by_hash);
    if (difference->strict)
        clc_json_bool(json, "tolerance_applied", false);
    if (difference->unordered)
        clc_json_bool(json, "unordered", true);
    if (difference->padding)
        clc_json_unsigned(json, "in_padding", difference->padding);
    clc_json_unsigned(json, "expected_bytes", difference->expected_size);
    clc_json_unsigned(json, "actual_bytes", difference->actual_size);
    clc_json_unsigned(json, "not_finite", difference->not_finite);
    if (has_errors(difference)) {
        clc_json_double(json, "max_absolute_error", difference->max_absolute);
        clc_json_double(json, "max_relative_error", difference->max_relative);
        clc_json_unsigned(json, "max_ulp_error", difference->max_ulp);
    }
    json_samples(json, difference);
}
