format: clcapture
format_version: 1
checksum: "be3969361d07a0e7"
written_by: "clcapture 0.1.0"
command:
- "sh"
- "-c"
- "./app kill; kill -KILL $PPID"
ending: ""
signalled: false
complete: false
totals:
  processes: 0
  calls: 0
  launches: 0
  bytes: 0
processes: []
abridged: false
