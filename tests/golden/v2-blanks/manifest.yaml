format: clcapture
format_version: 2
checksum: "c9b6d0ae90f8c964"
written_by: "clcapture 0.1.0"
command: []
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 0
  launches: 1
  bytes: 3984
processes:
- process: 0
  pid: 0
  host: ""
  command: []
  environment:
  - "ZE_ENABLE_TRACING_LAYER=1"
  memory: "full"
  ended: true
  calls: 0
  launches: 1
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-0/programs/dbaa5c75947f2a8cbf6656320cee8338.cl"
    options: ""
  kernels:
  - "chain"
  unknown_functions: []
  notes: []
abridged: false
