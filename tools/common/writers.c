#include "tools/common/writers.h"

void clc_describe_writers(const struct clc_writer_of *writer, const struct clc_writer_of *beyond,
                          struct clc_buffer *out)
{
    clc_writer_describe(writer, out);
    if (writer->by != CLC_BY_COPY || !beyond->by)
        return;
    clc_buffer_printf(out, ", which took it from ");
    clc_writer_describe(beyond, out);
}

void clc_json_writers(struct clc_json *json, const char *key, const struct clc_writer_of *writer,
                      const struct clc_writer_of *beyond)
{
    if (!writer->by && !writer->certain) {
        clc_json_null(json, key);
        return;
    }
    clc_json_begin_object(json, key);
    clc_json_string(json, "by", clc_author_name(writer->by));
    clc_json_optional(json, "id", writer->id, writer->by);
    clc_json_string(json, "name", writer->by && !writer->unseen ? writer->name : NULL);
    clc_json_bool(json, "certain", writer->certain);
    if (writer->by == CLC_BY_COPY && beyond)
        clc_json_writers(json, "source", beyond, NULL);
    clc_json_end_object(json);
}
