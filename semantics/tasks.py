from semantics.wordnets import add_upload, download

__all__ = ["add_upload", "download"]
