#include "tools/common/report/page.h"

#include "analysis/data/given.h"
#include "base/spool.h"
#include "base/text/kernel_name.h"

#include <stdlib.h>
#include <string.h>

/* The build makes these from the files in page/. */
extern const char clc_page_style[], clc_page_body[], clc_page_script[];

enum {
    MOST_STRING_BYTES = 32 << 20,
    STRING_OVERHEAD = 128,
};

clc_status clc_page_open(struct clc_page *page, const char *path)
{
    for (size_t i = 0; i < CLC_PAGE_LIST_COUNT; i++) {
        CLC_TRY(clc_spool_open(&page->lists[i].out));
        page->lists[i].in_html = true;
        clc_json_begin_array(&page->lists[i], NULL);
    }
    CLC_TRY(clc_output_file(&page->output, path));
    page->path = path;
    page->json = (struct clc_json){page->output.file, .in_html = true};
    fprintf(page->json.out,
            "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<title>clcapture</title>\n<style>\n%s</style>\n%s"
            "<script type=application/json id=data>",
            clc_page_style, clc_page_body);
    clc_json_begin_object(&page->json, NULL);
    return clc_ok();
}

clc_status clc_page_commit(struct clc_page *page)
{
    static const char *const names[CLC_PAGE_LIST_COUNT] = {"kernels", "sources", "arguments",
                                                           "types",   "arrays",  "blobs"};
    struct clc_json *json = &page->json;
    for (size_t i = 0; i < CLC_PAGE_LIST_COUNT; i++) {
        if (page->keys[i].failed)
            return clc_no_memory();
        clc_json_end_array(&page->lists[i]);
        clc_json_raw(json, names[i], "");
        CLC_TRY(clc_spool_copy(page->lists[i].out, json->out));
    }
    clc_json_begin_array(json, "strings");
    for (size_t i = 0; i < page->strings.count; i++)
        clc_json_string(json, NULL, clc_dictionary_key(clc_dictionary_at(&page->strings, i)));
    clc_json_end_array(json);
    clc_json_begin_array(json, "given_types");
    for (size_t i = 0; clc_given_type_text(i); i++)
        clc_json_string(json, NULL, clc_given_type_text(i));
    clc_json_end_array(json);
    clc_json_end_object(json);
    fprintf(json->out, "</script>\n<script type=module>\n%s</script>\n</html>\n", clc_page_script);
    return clc_output_commit(&page->output);
}

void clc_page_close(struct clc_page *page)
{
    for (size_t i = 0; i < CLC_PAGE_LIST_COUNT; i++) {
        if (page->lists[i].out)
            fclose(page->lists[i].out);
        clc_dictionary_free(&page->keys[i]);
    }
    clc_dictionary_free(&page->strings);
    clc_output_close(&page->output);
}

bool clc_page_enter(struct clc_page *page, enum clc_page_list list, const void *key, size_t size,
                    size_t *number)
{
    size_t before = page->keys[list].count;
    const void *entry = clc_dictionary_add(&page->keys[list], key, size);
    *number = entry ? clc_dictionary_index(entry) : 0;
    return page->keys[list].count > before;
}

void clc_page_share(struct clc_page *page, enum clc_page_list list, void (*write)(void *context),
                    void *context)
{
    const struct clc_json outer = page->json;
    char *text = NULL;
    size_t size = 0, number = 0;
    FILE *out = open_memstream(&text, &size);
    page->json = (struct clc_json){out, .in_html = true};
    if (out)
        write(context);
    page->json = outer;
    if (out && fclose(out) == 0) {
        struct clc_hash hash = clc_hash_bytes(text, size);
        if (clc_page_enter(page, list, &hash, sizeof hash, &number))
            clc_json_raw(&page->lists[list], NULL, text);
    } else {
        page->keys[list].failed = true;
    }
    clc_json_unsigned(&page->json, NULL, number);
    free(text);
}

void clc_page_string(struct clc_page *page, const char *key, const char *text)
{
    size_t size = strlen(text);
    const void *known = clc_dictionary_find(&page->strings, text, size);
    if (!known && page->string_bytes < MOST_STRING_BYTES) {
        known = clc_dictionary_add(&page->strings, text, size);
        page->string_bytes += size + STRING_OVERHEAD;
    }
    if (known)
        clc_json_unsigned(&page->json, key, clc_dictionary_index(known));
    else
        clc_json_string(&page->json, key, text);
}

void clc_page_kernel(struct clc_page *page, const char *key, const char *name)
{
    size_t size = strlen(name), number;
    if (size >= sizeof(struct clc_human) &&
        clc_page_enter(page, CLC_PAGE_KERNELS, name, size, &number))
        clc_json_strings(&page->lists[CLC_PAGE_KERNELS], NULL,
                         (const char *[]){name, clc_human_kernel(name).text}, 2);
    clc_page_string(page, key, name);
}

/* The length of the folder that holds both. They are absolute and resolved. */
static size_t shared_length(const char *a, const char *b)
{
    for (size_t i = 0, shared = 0;; i++) {
        if ((!a[i] || a[i] == '/') && (!b[i] || b[i] == '/'))
            shared = i;
        if (!a[i] || a[i] != b[i])
            return shared;
    }
}

/* Whether a path, past its first bytes, names a part of our working directory or of the app's. */
static bool names_work(struct clc_capture *capture, const char *path, size_t skipped)
{
    struct clc_reader *reader;
    char *own = realpath(".", NULL);
    bool names = own && shared_length(own, path) > skipped;
    free(own);
    return names || (!clc_failed(clc_capture_process(capture, 0, &reader)) &&
                     shared_length(clc_reader_info(reader)->process->directory, path) > skipped);
}

/* The browser knows where the page lies, so the folders above both need not be told. */
static void write_way(struct clc_page *page, struct clc_capture *capture)
{
    struct clc_buffer way = {0};
    int size = (int)(basename(page->path) - page->path);
    char *folder = realpath(clc_message("%.*s.", size, page->path), NULL);
    char *target = realpath(clc_capture_path(capture), NULL);
    size_t shared = folder && target ? shared_length(folder, target) : 0;
    if (folder && target && !names_work(capture, target, shared)) {
        for (const char *at = folder + shared; *at; at++)
            if (at[0] == '/' && at[1])
                clc_buffer_printf(&way, "../");
        clc_buffer_printf(&way, "%s", target[shared] ? target + shared + 1 : ".");
    }
    clc_json_string(&page->json, "path", clc_buffer_text(&way));
    clc_json_string(&page->json, "name", target ? basename(target) : "");
    clc_buffer_free(&way);
    free(folder);
    free(target);
}

void clc_page_capture(struct clc_page *page, struct clc_capture *capture)
{
    if (!capture)
        return;
    clc_json_begin_object(&page->json, NULL);
    write_way(page, capture);
    clc_json_unsigned(&page->json, "processes", clc_capture_process_count(capture));
    clc_json_end_object(&page->json);
}

void clc_page_selection(struct clc_page *page, const struct clc_selection *selection)
{
    if (selection->one_process)
        clc_json_unsigned(&page->json, "process", selection->process);
    if (selection->kernel)
        clc_json_string(&page->json, "kernel", selection->kernel);
    if (selection->range)
        clc_json_string(&page->json, "range", selection->range);
}
