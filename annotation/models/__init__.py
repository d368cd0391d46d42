from annotation.models.suggestions import Suggestion

__all__ = ["Suggestion"]
