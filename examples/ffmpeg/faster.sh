#!/bin/bash
# usage: examples/ffmpeg/faster.sh [SECONDS OF VIDEO]
# Makes ffmpeg's OpenCL convolution skip the zeros of its matrix, and puts that back into ffmpeg.
# It needs ffmpeg and our commands on PATH, and writes into the current folder.
set -euo pipefail

cross='0 0 -1 0 0 0 0 -1 0 0 -1 -1 9 -1 -1 0 0 -1 0 0 0 0 -1 0 0'
app=(ffmpeg -v error -init_hw_device opencl=it:0.0 -filter_hw_device it
    -f lavfi -i "testsrc2=s=640x360:d=${1:-1}"
    -vf "format=gray,hwupload,convolution_opencl=$cross,hwdownload,format=gray" -f md5 -)

clcapture -o before "${app[@]}"
clinspect source before --kernel 0 |
    sed '/px = read_imagef/i if (!coef_matrix[(conv_i + half_matrix_dim) * coef_matrix_dim + conv_j + half_matrix_dim]) continue;' >edit.cl
clreplay before --kernel 0 --source edit.cl --profile
clcapture -o after --replace convolution_global=edit.cl "${app[@]}"
cldiff before after
