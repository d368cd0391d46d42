"""Where candidates come from. `interface` says what a model offers, and `loading` gives one."""

from predictions.engine.lean_import import import_transformers

# Here, so that it comes before every source's own imports.
import_transformers()
