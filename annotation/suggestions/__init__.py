"""Steps proposed by workers, from grammar and a wordnet: never from probability or cosine."""
