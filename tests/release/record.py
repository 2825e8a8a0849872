#!/usr/bin/env python3
"""usage: record.py RELEASE_BUILD FOLDER

Has a release's build write its captures into FOLDER, and its answers to a script. Both are made
once, and tests/e2e/test_release.py holds every later build to them. The programs of tests/release
come from CLC_BUILD_DIR. RELEASE_BUILD/tests also needs tests/profile/offload.c, built as
tests/e2e/test_openmp.py builds it.
"""
import json
import sys
from pathlib import Path

import stage  # first, since it finds the next
import answers

APPS = ["arguments/kinds", "arguments/aliases", "memory/image_updates", "svm/linked",
        "programs/link", "programs/includes", "hidden/printf"]
CAPTURES = f"""
clcapture -o full ./app
clcapture -o wrong ./app wrong
clcapture -o uploads --memory uploads ./app
clcapture -o none --memory none ./app
clcapture -o selected --kernel 'halve,0' ./app
clcapture -o ranged --range last --never-wait ./app
clcapture -o profiled --call-paths --sample 50 ./app spin
clcapture -o killed ./app kill || test $? = 137
clcapture -o unsealed sh -c './app kill; kill -KILL $PPID' || test $? = 137
clcapture -o processes sh -c '{"; ".join("./" + Path(app).name for app in APPS)}'
ZE_ENABLE_ALT_DRIVERS=./liblevel_zero_driver.so clcapture -o level-zero ./level_zero_app
clcapture -o openmp ./offload
clinspect trim full --distinct -o trimmed
clreplay full -o replayed
"""
REPLAYABLE = "full uploads selected ranged profiled killed unsealed processes trimmed replayed"
ALL = f"{REPLAYABLE} none level-zero openmp"
SUBCOMMANDS = "launches calls show source dump stats verify doctor trim export"


def each(names, *commands):
    return "\n".join(command.format(name) for name in names.split() for command in commands)


# Their answers depend on the captures alone.
READING = f"""
{each("clcapture clreplay cldiff clinspect", "{} --help", "{} --version")}
{each(SUBCOMMANDS, "clinspect {} --help")}
{each(ALL, "clinspect verify {} --json", "clinspect {} --json", "./reader {} | cat",
      "clinspect stats {}")}
{each(REPLAYABLE + " none openmp", "clinspect launches {} --json")}
{each("full none unsealed openmp", "clinspect calls {} --json")}
{each("full profiled", "clinspect stats {} --json", "clinspect show {} --kernel 2 --json")}
clinspect calls level-zero --function 'zeKernel*' --function zeModuleCreate --json
clinspect calls full --failed --full --thread 1 --process 0
clinspect launches full --range solve --kernel 1- --shard 1/2 --short-names --json
clinspect launches full --distinct --json
clinspect launches full --kernel 'scale_*#1' --json
clinspect stats full --name 'scale*' --from 0 --to 100s --top 1 --depth 2 --json
clinspect source processes --process 5 --kernel 0 --json
clinspect source full --kernel halve | cat
clinspect dump full --kernel 2 --arg in --pre -o - | sha256sum
clinspect dump full --kernel 3 --arg 0 --post --format npy --shape 8,-1 -o - | sha256sum
clinspect dump full --kernel 3 --arg 0 --post --type int4 -o out.npy --json
clinspect dump full --kernel 3 --arg 0 --post --shape 8,8 -o out.png --json
clinspect export profiled --format csv -o tables
{each("kernel memory_copy opencl_api marker_api", "cat tables/{}_trace.csv")}
clinspect export openmp --format csv -o openmp-tables
cat openmp-tables/openmp_api_trace.csv
clinspect export profiled --format folded -o - | LC_ALL=C sort
clinspect export full --format html -o report.html
clinspect export full --format perfetto -o timeline
clinspect export full --format c --kernel 3 -o program
clinspect export full --format oclgrind --kernel 3 -o launch.sim
cldiff full killed --kernel 0- --json
cldiff full uploads --json
cldiff trimmed full --json
cldiff full replayed --json
cldiff processes processes --json
cldiff full wrong --json
cldiff full wrong --kernel 0- --all --junit diff.xml --html diff.html --png diff.png --json
cat diff.xml
cldiff full wrong --range last --rtol 0.5 --atol 1 --json
cldiff full wrong --suggest-rules rules.yaml
cldiff full wrong --rules rules.yaml --ulp 2
cldiff full none --times-only --max-slowdown 1000
cldiff full none
clinspect missing
"""
# These run a device, or read what it did.
RUNNING = f"""
{each(REPLAYABLE, "clreplay {} --json")}
clreplay uploads --trace --kernel 2- --json
clreplay processes --process 2 --trace --json
clreplay full --trace
clreplay none
clreplay uploads --trace --stop-at 2 --quiet
clreplay full --kernel 3 --profile --runs 3 --cold --counters task-clock --csv counts --json
cat counts/counter_collection.csv
clreplay full --kernel 3 -D HALF=0.25f --junit replay.xml --dump dumps --json
cat replay.xml
cat dumps/launch3-arg0.bin | sha256sum
clreplay full --kernel 2 --set-arg factor=4 --global 64 --local 1 --in-process --json
clreplay full --kernel 3 --check --runs 2 --device Portable --timeout 100 --json
clreplay full --kernel 0 --shard 2/2 --allow-empty
clreplay --list-devices
clcapture -q -o new --call-paths --max-size 1G --api opencl --timeout 200 ./app
cat new/manifest.yaml
clinspect launches new --json
cldiff full new --json
cldiff new wrong --json
clinspect trim new --kernel 2 -o small --json
CLCAPTURE_FORCE=1 CLCAPTURE_RANGE=last clcapture -o new --tracer ./tracer.so ./app | LC_ALL=C sort
clreplay new --json
clcapture ./missing
"""


def main(release, folder):
    its_own = [*(f"apps/{app}" for app in APPS), "offload", "level_zero/level_zero_app",
               "level_zero/liblevel_zero_driver.so"]
    space = stage.enter(release, {**answers.PROGRAMS, **{
        Path(path).name: release / "tests" / path for path in its_own}})
    stage.record(space, CAPTURES, folder / "captures")
    space.env["LD_LIBRARY_PATH"] = "/srv/clcapture/lib"
    with open(folder / "answers.jsonl", "w") as file:
        for script in READING, RUNNING:
            for command in script.strip().splitlines():
                answer, errors = answers.ask(space, command)
                print(answer["status"], command, errors, end="" if errors else "\n")
                print(json.dumps({"command": command, "exact": script is READING, **answer}),
                      file=file)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*(Path(path).resolve() for path in sys.argv[1:]))
