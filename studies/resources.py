"""The site's lists of models, pipelines and wordnets."""

from studies.errors import Refusal
from studies.models import Resource

MODEL, PIPELINE, WORDNET = Resource.Kind.MODEL, Resource.Kind.PIPELINE, Resource.Kind.WORDNET

# The first of its kind that suits a language is that language's default.
BUILT_IN = [
    Resource(kind=kind, name=name, label=label, language=language)
    for kind, name, label, language in [
        (MODEL, "Musixmatch/umberto-commoncrawl-cased-v1", "UmBERTo", "it"),
        (MODEL, "dbmdz/bert-base-italian-xxl-cased", "Italian BERT", "it"),
        (MODEL, "google-bert/bert-base-cased", "English BERT", "en"),
        (MODEL, "FacebookAI/roberta-base", "RoBERTa", "en"),
        (MODEL, "google-bert/bert-base-multilingual-cased", "Multilingual BERT", ""),
        (MODEL, "FacebookAI/xlm-roberta-base", "XLM-R", ""),
        (PIPELINE, "it_core_news_md", "Italian (CC BY-NC-SA: non-commercial)", "it"),
        (PIPELINE, "en_core_web_sm", "English (MIT licence)", "en"),
        (WORDNET, "omw-it:1.4", "MultiWordNet", "it"),
        (WORDNET, "omw-en:1.4", "WordNet 3.0", "en"),
    ]
]


def everything() -> list[Resource]:
    return [*BUILT_IN, *Resource.objects.all()]


def available(kind: Resource.Kind, language: str) -> list[Resource]:
    """What a study in this language may choose from, the default first."""
    return [
        resource
        for resource in everything()
        if resource.kind == kind and resource.language in (language, "")
    ]


def choose(kind: Resource.Kind, language: str, name: str = "") -> Resource:
    """The listed resource of that name, or the default if no name is given."""
    offered = available(kind, language)
    for resource in offered:
        if name in ("", resource.name):
            return resource
    raise Refusal(
        f"“{name}” is not on this site's list for the study's language. Choose one of "
        f"{', '.join(resource.name for resource in offered)}, or ask the site's owner to add it."
    )


def add(kind: str, name: str, label: str = "", language: str = "") -> Resource:
    if any((kind, name) == (listed.kind, listed.name) for listed in BUILT_IN):
        raise Refusal(f"“{name}” is built in, so it is already on the list.")
    details = {"label": label or name[-120:], "language": language}
    return Resource.objects.update_or_create(kind=kind, name=name, defaults=details)[0]
