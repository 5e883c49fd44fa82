"""The model that turns a text into a vector, and the sketches that stand in for it.

The model is the quantized `Xenova/all-MiniLM-L6-v2` on onnxruntime, pinned by `DEFAULT_REVISION`.
`update` merges our own training into it once, and the cache keeps the result. A world's
`embedding_model` runs through sentence-transformers, and gets no sketches and no update, though the
scorers were fitted with one.
"""
