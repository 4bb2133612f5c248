"""Prints the median milliseconds that native onnxruntime takes for mm's architecture: int8, 128 tokens, one thread."""

import statistics
import timeit

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download

TOKENS = 128

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"), options)
ones = np.ones((1, TOKENS), dtype=np.int64)
inputs = {"input_ids": ones * 2000, "attention_mask": ones, "token_type_ids": ones * 0}
print(1000 * statistics.median(timeit.repeat(lambda: session.run(None, inputs), number=1, repeat=21)))
