format: clcapture
format_version: 2
checksum: "99d7180bd4c4f6b5"
written_by: "clcapture 0.1.0"
command: []
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 0
  launches: 4
  bytes: 14024
processes:
- process: 0
  pid: 0
  host: ""
  command: []
  environment:
  - "PYOPENCL_NO_CACHE=1"
  - "ZE_ENABLE_TRACING_LAYER=1"
  memory: "full"
  ended: true
  calls: 0
  launches: 4
  devices:
  - name: "NVIDIA H200"
    vendor: "NVIDIA Corporation"
    version: "sm_90"
    driver: "CUDA 13.0"
    platform: "CUDA"
  programs:
  - origin: "binary"
    options: ""
  kernels:
  - "demo::scale"
  - "add"
  - "through"
  unknown_functions: []
  notes: []
abridged: false
