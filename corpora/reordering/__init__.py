"""From a sentence and its dependency tree to a proposal of the sentence in canonical order."""
