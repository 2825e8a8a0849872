/* Writes what a suggestion has learnt as a file of rules. */
#include "analysis/diff/suggest.h"
#include "base/text/json.h"
#include "base/text/terminal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static void write_given(FILE *out, const struct clc_yaml *node, int indent)
{
    if (node->kind == CLC_YAML_SCALAR)
        write_name(out, " ", node->text);
    else
        fputs(node->count ? "\n" : node->kind == CLC_YAML_LIST ? " []\n" : "\n", out);
    for (size_t i = 0; i < node->count; i++) {
        fprintf(out, "%*s%s%s", indent, "", node->items[i].key,
                node->kind == CLC_YAML_MAP ? ":" : "-");
        write_given(out, &node->items[i], indent + 2);
    }
}

/* A kernel whose argument has several types, or a guessed one, gets rules for single launches. */
static void start_rule(const struct clc_suggestion *suggestion, const struct argument *argument)
{
    FILE *out = suggestion->out;
    const char *key = clc_dictionary_key(argument);
    const size_t *types =
        clc_dictionary_find(&suggestion->types, key, (size_t)(strrchr(key, '\n') - key));
    const struct clc_range *ranges = (const struct clc_range *)argument->ordinals.data;
    size_t count = argument->ordinals.size / sizeof *ranges;
    if (count && (*types > 1 || argument->guessed) && !strpbrk(argument->kernel, "(<,")) {
        fputs("  - kernel:\n", out);
        for (size_t i = 0; i < count; i++)
            write_name(out, "      - ",
                       clc_message(ranges[i].first == ranges[i].last ? "%s#%" PRId64
                                                                     : "%s#%" PRId64 "-%" PRId64,
                                   argument->kernel, ranges[i].first, ranges[i].last));
    } else if (argument->kernel) {
        write_name(out, "  - kernel: ", argument->kernel);
    }
    write_name(out, argument->kernel ? "    arg: " : "  - arg: ", argument->name);
    if (argument->guessed)
        fprintf(out, "    type: %s  # a guess: it is declared as bytes\n", argument->type.name);
}

static void warn(const struct argument *argument, const char *what, const char *reason)
{
    clc_print_warning("the rules ignore %s%s%s%s%s: %s", what, argument->kernel ? "argument " : "",
                      argument->name, argument->kernel ? " of " : "",
                      argument->kernel ? argument->kernel : "", reason);
}

static void write_ignore(FILE *out, const struct argument *argument, const char *what,
                         const char *reason)
{
    fprintf(out, "    ignore: true  # %s\n", reason);
    warn(argument, what, reason);
}

/* Lanes share a rule if they need the same kind of bound, and it is one that scales. */
static int kind_of(const struct clc_need *need, enum clc_scalar scalar)
{
    struct clc_tolerance tolerance;
    if (!need->differs)
        return 0;
    return clc_need_tolerance(need, scalar, &tolerance) ? 1
           : tolerance.atol > 0                         ? -1
           : tolerance.rtol > 0                         ? 2
                                                        : 3;
}

static void write_lanes(const struct clc_suggestion *suggestion, const struct argument *argument,
                        const struct clc_member *member, uint32_t lanes,
                        const struct clc_need *need)
{
    FILE *out = suggestion->out;
    char list[80] = "", what[160] = "";
    start_rule(suggestion, argument);
    if (lanes_of(member) > 1 && lanes != (1u << member->count) - 1) {
        for (uint32_t lane = 0; lane < CLC_MAX_LANES; lane++)
            if (lanes >> lane & 1)
                snprintf(list + strlen(list), sizeof list - strlen(list), "%s%u", *list ? ", " : "",
                         lane);
        snprintf(what, sizeof what, "lane %s of ", list);
    }
    if (*member->name) {
        write_name(out, "    member: ", member->name);
        snprintf(what + strlen(what), sizeof what - strlen(what), "member %s of ", member->name);
    }
    if (*list)
        fprintf(out, "    lane: [%s]\n", list);
    struct clc_tolerance tolerance;
    const char *reason = clc_need_tolerance(need, member->scalar, &tolerance);
    if (reason) {
        write_ignore(out, argument, what, reason);
        return;
    }
    if (tolerance.integers)
        fputs("    integers: true\n", out);
    if (tolerance.rtol > 0)
        write_bound(out, "rtol", tolerance.rtol);
    if (tolerance.atol > 0)
        write_bound(out, "atol", tolerance.atol);
    if (tolerance.rtol == 0 && tolerance.atol == 0)
        fprintf(out, "    ulp: %" PRIu64 "\n", tolerance.ulp);
}

static void write_member(const struct clc_suggestion *suggestion, const struct argument *argument,
                         uint32_t number)
{
    const struct clc_member *member = &argument->type.members[number];
    const struct clc_need *needs = argument->lanes[number];
    for (uint32_t first = 0, done = 0; first < CLC_MAX_LANES; first++) {
        int kind = kind_of(&needs[first], member->scalar);
        if (!kind || done >> first & 1)
            continue;
        struct clc_need shared = needs[first];
        uint32_t lanes = 1u << first;
        for (uint32_t lane = first + 1; kind > 0 && lane < CLC_MAX_LANES; lane++) {
            struct clc_need wider = shared;
            clc_need_merge(&wider, &needs[lane]);
            if (!(done >> lane & 1) && kind_of(&needs[lane], member->scalar) == kind &&
                kind_of(&wider, member->scalar) == kind) {
                shared = wider;
                lanes |= 1u << lane;
            }
        }
        done |= lanes;
        write_lanes(suggestion, argument, member, lanes, &shared);
    }
}

static bool holds_junk(const struct argument *argument)
{
    bool junk = false;
    for (uint32_t i = 0; i < argument->type.member_count; i++)
        for (const struct clc_need *need = argument->lanes[i];
             need < argument->lanes[i] + CLC_MAX_LANES; need++)
            junk |= need->odd || kind_of(need, argument->type.members[i].scalar) == 1;
    return junk;
}

static void write_argument(const struct clc_suggestion *suggestion, const struct argument *argument)
{
    FILE *out = suggestion->out;
    if (argument->unwritten) {
        start_rule(suggestion, argument);
        fputs("    ignore_unwritten: true  # the app reads back bytes that nothing wrote\n", out);
        warn(argument, "the unwritten bytes of ", "check that the app does not use them");
        return;
    }
    if (argument->agreed && !argument->hopeless && holds_junk(argument)) {
        start_rule(suggestion, argument);
        fprintf(out, "    range: 0-%" PRIu64 "  # what follows differs by more than rounding\n",
                argument->agreed - 1);
        warn(argument, "the end of ", "it differs by more than rounding");
        return;
    }
    if (argument->hopeless || argument->padding.differs) {
        start_rule(suggestion, argument);
        fputs(argument->hopeless ? "" : "    member: \"(padding)\"\n", out);
        write_ignore(out, argument, argument->hopeless ? "" : "the padding of ",
                     argument->hopeless ? argument->hopeless
                                        : "a kernel writes it, and may keep data there");
    }
    for (uint32_t i = 0; !argument->hopeless && i < argument->type.member_count; i++)
        write_member(suggestion, argument, i);
}

void clc_suggestion_write(struct clc_suggestion *suggestion, const struct clc_rules *rules,
                          FILE *out)
{
    const struct clc_yaml *given = clc_rules_written(rules);
    suggestion->out = out;
    fputs("# The tightest rules that two runs pass. A third run may need more room.\nrules:", out);
    if (given && given->count)
        write_given(out, given, 2);
    else
        fputs(suggestion->arguments.count ? "\n" : " []\n", out);
    for (size_t i = 0; i < suggestion->arguments.count; i++)
        write_argument(suggestion, clc_dictionary_at(&suggestion->arguments, i));
}
