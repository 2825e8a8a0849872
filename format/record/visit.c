#include "format/record/walk.h"

clc_status clc_record_visit(const struct clc_schema *schema, void *record, clc_field_visitor visit,
                            void *context)
{
    for (size_t row = 0; row < schema->field_count; row++) {
        const struct clc_field *field = &schema->fields[row];
        size_t count;
        char *items = field_items(field, record, &count);
        for (size_t i = 0; i < count; i++) {
            char *item = items + i * field_item_size(field);
            if (field->type == CLC_FIELD_STRUCT)
                CLC_TRY(clc_record_visit(field->schema, item, visit, context));
            else
                CLC_TRY(visit(field, item, context));
        }
    }
    return clc_ok();
}
