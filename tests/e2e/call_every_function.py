"""Calls every function that the OpenCL headers declare and the loader exports.

Handles and pointers are NULL and each number is 100 plus its position, so the loader refuses most
calls. Prints what was passed, by the headers' names, and the status that came back.
"""
import ctypes
import json
import re
import subprocess

HANDLE = re.compile(r"cl_(platform_id|device_id|context|command_queue|mem|program|kernel|event|"
                    r"sampler|GLsync)|CLegl\w+")
HEADERS = "#include <CL/cl.h>\n#include <CL/cl_gl.h>\n#include <CL/cl_egl.h>\n"


def prototypes():
    text = subprocess.run(["cc", "-E", "-P", "-DCL_TARGET_OPENCL_VERSION=300", "-x", "c", "-"],
                          input=HEADERS, capture_output=True, text=True, check=True).stdout
    text = re.sub(r"__attribute__ ?\(\(deprecated\)\)", "", text)
    text = re.sub(r"void *\( *\* *(\w+)\) *\([^)]*\)", r"void *\1", text)
    for result, name, parameters in re.findall(r"extern\s+([\w\s*]+?)\s*\b(cl[A-Z]\w+)\(([^)]*)\)",
                                               text):
        yield result, name, [p.strip() for p in parameters.split(",") if p.strip() != "void"]


def main():
    declared = list(prototypes())
    loader = ctypes.CDLL("libOpenCL.so.1")
    loader.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
    for result, name, parameters in declared:
        if not hasattr(loader, name):
            continue
        passed = {}
        for position, parameter in enumerate(parameters):
            is_null = "*" in parameter or HANDLE.fullmatch(parameter.split()[0])
            passed[re.findall(r"\w+", parameter)[-1]] = None if is_null else 100 + position
        status = getattr(loader, name)(*(ctypes.c_uint64(value or 0) for value in passed.values()))
        print(json.dumps([name, passed, status if result == "cl_int" else None]))


if __name__ == "__main__":
    main()
