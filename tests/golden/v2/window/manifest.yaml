format: clcapture
format_version: 2
checksum: "cdfe9b6ce9adadda"
written_by: "clcapture 0.1.0"
command:
- "./steps"
- "launch=300"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 7
  launches: 3
  bytes: 45844
processes:
- process: 0
  pid: 26600
  host: "golden"
  command:
  - "./steps"
  - "launch"
  - "300"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "PYOPENCL_NO_CACHE=1"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  keep_last: 3
  first_launch: 297
  ended: true
  calls: 7
  launches: 3
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-0/programs/7bd440103588c41cea204ffbd953354d.cl"
    options: ""
  kernels:
  - "scale_add"
  unknown_functions: []
  notes: []
abridged: false
