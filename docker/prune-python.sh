#!/bin/sh
# Removes from the cpu image's packages what scanroute never loads. Run in site-packages.
set -eu
# Of RapidOCR only the weights are used, so what its code needs can go.
pip uninstall --yes colorlog omegaconf pyclipper requests shapely tqdm pip setuptools
find . -type d -name tests -prune -exec rm -r {} +
find . \( -name '*.h' -o -name '*.pxd' -o -name '*.pyx' -o -name '*.a' \) -delete
# ONNX Runtime for C programs and for language models, and zstandard for PyPy.
rm -rf onnxruntime/capi/libonnxruntime.so.* onnxruntime/transformers zstandard/_cffi.*.so
# Of AWS, the two services that we call and those that give credentials are kept.
find botocore/data -mindepth 1 -maxdepth 1 -type d \
    ! -name s3 ! -name sqs ! -name sts ! -name 'sso*' ! -name signin -exec rm -r {} +
# The libraries in *.libs were patched after linking, and stripping can break those.
find . -name '*.so' ! -path '*.libs/*' -exec strip --strip-unneeded {} +
# Little of these is used. The import writes the bytecode of that part again.
find narwhals numpy onnx onnxruntime prompt_toolkit pygments scipy sklearn wcwidth -name '*.pyc' -delete
python -c 'import workers.runtime.worker, workers.console.app, onnx, onnxruntime, rapidocr, scipy.sparse'
