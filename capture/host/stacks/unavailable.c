/* Takes the place of this folder in a build without libdw. */
#include "capture/calls/call.h"
#include "capture/host/stacks/call_paths.h"

#include <stdio.h>

void call_paths_record(uint64_t call)
{
    (void)call;
    if (recorder_settings()->call_paths)
        recorder_note(CLC_NOTE_INCOMPLETE,
                      "this build records no call paths: install libdw-dev and build again");
}

void call_paths_locate(uint64_t call, const struct call_origin *origin, struct call_site *place)
{
    call_paths_record(call);
    place->path = 0;
    if (origin->line)
        snprintf(place->text, sizeof place->text, "%.*s:%u", (int)origin->file_size, origin->file,
                 origin->line);
    else
        snprintf(place->text, sizeof place->text, "%p", origin->return_address);
}

__attribute__((constructor)) static void observe_calls(void)
{
    call_observers.makes = call_paths_record;
}
