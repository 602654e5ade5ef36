"""From a camera image to a board."""

import os

# Unless told before it is imported, ONNX Runtime stores a device id and reports its use to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
