"""The offline engine: rules and verbatim sentences, with no key and no download."""
