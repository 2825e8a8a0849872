format: clcapture
format_version: 2
checksum: "4be504e914d98bb4"
written_by: "clcapture 0.1.0"
command: []
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 0
  launches: 2
  bytes: 359211
processes:
- process: 0
  pid: 0
  host: ""
  command: []
  environment: []
  memory: "full"
  ended: true
  calls: 0
  launches: 2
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
  - "saxpy<float>"
  - "mirror"
  unknown_functions: []
  notes: []
abridged: false
