"""From a snapshot of a study to tidy tables. Plain Python and pandas."""
