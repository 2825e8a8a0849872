format: clcapture
format_version: 1
checksum: "90d01b1a92545c12"
written_by: "clcapture 0.1.0"
command:
- "./labels"
- "label"
- "0"
- "x"
- "float32"
- "4,8"
- "-"
- "label"
- "1280"
- "y"
- "bfloat16"
- "3,4"
- "2,-64"
- "launch"
- "0"
- "1280"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 16
  launches: 1
  bytes: 9729
processes:
- process: 0
  pid: 26574
  host: "golden"
  command:
  - "./labels"
  - "label"
  - "0"
  - "x"
  - "float32"
  - "4,8"
  - "-"
  - "label"
  - "1280"
  - "y"
  - "bfloat16"
  - "3,4"
  - "2,-64"
  - "launch"
  - "0"
  - "1280"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "PYOPENCL_NO_CACHE=1"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 16
  launches: 1
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-0/programs/188cdfde955b4b086532d274f89c84b5.cl"
    options: ""
  kernels:
  - "bump"
  unknown_functions: []
  notes: []
abridged: false
