/* --suggest-rules: for each kernel's argument, the tightest rule that both runs pass. */
#include "format/text/json.h"
#include "tools/cldiff/report/report.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Past these, the next kind of tolerance says better what is going on. */
#define MAX_ULP 1000
#define MAX_RTOL 0.01

struct need {
    size_t kernel_size; /* the key is the kernel's name, a NUL, and the argument's name or index */
    bool integers;
    const char *hopeless; /* why no tolerance will do, or NULL */
    double absolute, relative;
    uint64_t ulp;
};

struct suggestion {
    struct clc_output output;
    struct clc_dictionary needs;
    /* Has a tolerance of 0, to tell real differences from those of NaNs' bits and zeros' signs. */
    struct clc_comparer *numeric;
    struct clc_differences differences;
};

static bool wanted(const struct options *options)
{
    return options->suggest_rules != NULL;
}

static clc_status open_rules(void *state, const struct options *options)
{
    struct suggestion *suggestion = state;
    suggestion->needs.value_size = sizeof(struct need);
    CLC_TRY(
        clc_comparer_create(&(struct clc_tolerance){.numeric = true}, NULL, &suggestion->numeric));
    return clc_output_file(&suggestion->output, options->suggest_rules);
}

static struct need *need_of(struct suggestion *suggestion, const char *kernel,
                            const struct clc_difference *difference)
{
    struct clc_buffer key = {0};
    size_t length = strlen(difference->name);
    clc_buffer_append(&key, kernel, strlen(kernel) + 1);
    if (length == 0 || length + 1 == sizeof difference->name)
        clc_buffer_printf(&key, "%d", difference->argument);
    else
        clc_buffer_printf(&key, "%s", difference->name);
    struct need *need =
        key.failed ? NULL : clc_dictionary_add(&suggestion->needs, key.data, key.size);
    if (need)
        need->kernel_size = strlen(kernel) + 1;
    clc_buffer_free(&key);
    return need;
}

static void widen(struct need *need, const struct clc_difference *difference)
{
    if (difference->count == 0 || difference->expected_size != difference->actual_size)
        need->hopeless = difference->by_hash ? "only hashes were saved" : "the shapes differ";
    else if (difference->opaque)
        need->hopeless = "its type is not known; give a type or a layout, and a tolerance";
    else if (difference->not_finite || isinf(difference->max_absolute))
        need->hopeless = "one run has a NaN or an infinity where the other has not";
    need->integers |= difference->integers > 0;
    need->absolute = fmax(need->absolute, difference->max_absolute);
    need->relative = fmax(need->relative, difference->max_relative);
    if (difference->max_ulp > need->ulp)
        need->ulp = difference->max_ulp;
}

static clc_status add_rules(void *state, const struct finding *finding,
                            struct clc_comparer *comparer)
{
    (void)comparer;
    struct suggestion *suggestion = state;
    if (finding->kind != FINDING_DIFFERS)
        return clc_ok();
    const struct clc_differences *real = finding->outputs;
    for (size_t i = 0; i < real->count; i++)
        if (!need_of(suggestion, finding->kernel, &real->items[i]))
            return clc_no_memory();
    if (finding->sides) {
        real = &suggestion->differences;
        CLC_TRY(clc_compare_launch(suggestion->numeric, &finding->sides[EXPECTED],
                                   &finding->sides[ACTUAL], &suggestion->differences));
    }
    for (size_t i = 0; i < real->count; i++) {
        struct need *need = need_of(suggestion, finding->kernel, &real->items[i]);
        if (!need)
            return clc_no_memory();
        widen(need, &real->items[i]);
    }
    return clc_ok();
}

/* Three digits, rounded up, in a form that every YAML reader takes for a number. */
static void write_bound(FILE *out, const char *key, double least)
{
    char text[32];
    double shown = least;
    do {
        snprintf(text, sizeof text, "%.2e", shown);
        shown = nextafter(shown * 1.0005, INFINITY);
    } while (strtod(text, NULL) < least);
    fprintf(out, "    %s: %s\n", key, text);
}

/* A JSON string is a YAML string, and a value at the top ends its line. */
static void write_name(FILE *out, const char *key, const char *name)
{
    fputs(key, out);
    clc_json_string(&(struct clc_json){.out = out}, NULL, name);
}

static void write_rule(FILE *out, const struct need *need)
{
    const char *kernel = clc_dictionary_key(need), *argument = kernel + need->kernel_size;
    write_name(out, "  - kernel: ", kernel);
    write_name(out, "    arg: ", argument);
    if (need->hopeless) {
        fprintf(out, "    ignore: true  # %s\n", need->hopeless);
        clc_print_warning("the rules ignore argument %s of %s: %s", argument, kernel,
                          need->hopeless);
        return;
    }
    if (need->integers)
        fputs("    integers: true\n", out);
    if (need->integers && need->absolute > 1)
        clc_print_warning("the rule for argument %s of %s lets integers be off by %.0f, which is "
                          "no rounding; if they are bytes of another type, give that as 'type'",
                          argument, kernel, need->absolute);
    if (need->ulp <= MAX_ULP)
        fprintf(out, "    ulp: %" PRIu64 "\n", need->ulp);
    else if (need->relative <= MAX_RTOL) /* The check multiplies where the measure divided. */
        write_bound(out, "rtol", need->relative * (1 + 1e-9));
    else
        write_bound(out, "atol", need->absolute);
}

static clc_status finish_rules(void *state, const struct summary *summary, clc_status outcome)
{
    struct suggestion *suggestion = state;
    FILE *out = suggestion->output.file;
    if (clc_failed(outcome))
        return clc_ok();
    fputs("# The tightest rules that two runs pass. A third run may need more room.\n", out);
    fputs(suggestion->needs.count ? "rules:\n" : "rules: []\n", out);
    for (size_t i = 0; i < suggestion->needs.count; i++)
        write_rule(out, clc_dictionary_at(&suggestion->needs, i));
    if (summary->kinds[FINDING_MISSING] || summary->kinds[FINDING_ADDED])
        clc_print_warning("the runs do not have the same launches, and no rule covers that");
    return clc_output_commit(&suggestion->output);
}

static void close_rules(void *state)
{
    struct suggestion *suggestion = state;
    clc_output_close(&suggestion->output);
    clc_dictionary_free(&suggestion->needs);
    clc_comparer_free(suggestion->numeric);
    clc_differences_free(&suggestion->differences);
}

const struct report_format rules_report = {
    sizeof(struct suggestion), wanted, open_rules, add_rules, finish_rules, close_rules};
