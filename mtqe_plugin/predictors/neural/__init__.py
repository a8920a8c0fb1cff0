"""The default estimator: the lower layers of LaBSE with our adapter, in int8 on ONNX Runtime."""
