"""The only layer that creates GPU objects: the device, pipelines, targets, buffers and the atlas."""
