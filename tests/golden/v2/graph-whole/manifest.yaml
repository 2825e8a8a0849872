format: clcapture
format_version: 2
checksum: "236de9584e756434"
written_by: "clcapture 0.1.0"
command:
- "./cuda_graph_app"
- "captured"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 32
  launches: 6
  bytes: 4227
processes:
- process: 0
  pid: 26899
  host: "golden"
  command:
  - "./cuda_graph_app"
  - "captured"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "PYOPENCL_NO_CACHE=1"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 32
  launches: 6
  devices:
  - name: "Test GPU"
    vendor: "NVIDIA Corporation"
    version: "sm_90"
    driver: "CUDA 13.0"
    platform: "CUDA"
  programs:
  - origin: "binary"
    options: ""
  kernels:
  - "demo::scale"
  unknown_functions: []
  notes:
  - "the kernels of a graph that ran whole have no times"
abridged: false
