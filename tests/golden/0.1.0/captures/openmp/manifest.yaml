format: clcapture
format_version: 1
checksum: "fdd0647642576115"
written_by: "clcapture 0.1.0"
command:
- "./offload"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 48
  launches: 4
  bytes: 4857
processes:
- process: 0
  pid: 3987
  host: "golden"
  command:
  - "./offload"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 48
  launches: 4
  devices:
  - name: "OpenMP device 0 (generic-64bit)"
    vendor: ""
    version: ""
    driver: "LLVM OMP version: 5.0.20140926"
    platform: "OpenMP"
  - name: "OpenMP device 1 (generic-64bit)"
    vendor: ""
    version: ""
    driver: "LLVM OMP version: 5.0.20140926"
    platform: "OpenMP"
  programs: []
  kernels:
  - "offload.c:56"
  - "offload.c:62"
  unknown_functions: []
  notes:
  - "OpenMP device 0 (generic-64bit) is timed by host callbacks"
  - "OpenMP device 1 (generic-64bit) is timed by host callbacks"
abridged: false
