/* Takes the place of this folder in a build without libdw. */
#include "capture/core/recorder.h"
#include "capture/stacks/call_paths.h"

#include <stdio.h>

void call_paths_record(uint64_t call)
{
    (void)call;
    if (recorder_settings()->call_paths)
        recorder_note(CLC_NOTE_INCOMPLETE,
                      "this build records no call paths: install libdw-dev and build again");
}

void call_paths_record_place(uint64_t call, const void *return_address, struct call_place *place)
{
    call_paths_record(call);
    snprintf(place->text, sizeof place->text, "%p", return_address);
}
