#include "tools/common/origin.h"

void clc_json_origin(struct clc_json *json, const struct clc_launch *launch)
{
    if (launch && launch->operation && *launch->operation)
        clc_json_string(json, "operator", launch->operation);
    if (launch && launch->place && *launch->place)
        clc_json_string(json, "place", launch->place);
}

void clc_json_label(struct clc_json *json, const struct clc_label *label)
{
    if (!label)
        return;
    clc_json_begin_object(json, "label");
    clc_json_string(json, "name", label->name);
    clc_json_string(json, "type", label->type);
    clc_json_begin_array(json, "shape");
    for (size_t i = 0; i < label->rank; i++)
        clc_json_unsigned(json, NULL, label->axes[i].size);
    clc_json_end_array(json);
    clc_json_begin_array(json, "strides");
    for (size_t i = 0; i < label->rank; i++)
        clc_json_signed(json, NULL, label->axes[i].stride);
    clc_json_end_array(json);
    clc_json_unsigned(json, "offset", clc_label_origin(label));
    clc_json_bool(json, "fresh", label->fresh);
    clc_json_bool(json, "incidental", label->incidental);
    clc_json_end_object(json);
}
