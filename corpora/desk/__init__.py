"""The writing desk, where an admin writes the variants that a set's items lack.

`missing` finds those items, and `starting` gives each a text to start from, for which `parsing`
may have to find a tree. `accepting` takes a person's text at once, and `applying` then makes it a
sentence, in a worker.
"""
