"""The `encoder` analyser: a small trained reader over a frozen pretrained encoder."""
