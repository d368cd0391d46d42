from django.dispatch import Signal

# study: it gained a wordnet, or chose another. Sent inside the transaction, after `Study.touch`.
wordnet_changed = Signal()
