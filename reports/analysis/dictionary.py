"""The data dictionary. It also decides each download's columns, so the two cannot disagree."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reports.analysis.report import Report

# The kinds of column that the researcher named.
FACTOR, MEASURE, EXTRA = "factor", "measure", "file"


class Part(Enum):
    """What a snapshot reads only for the files that need it."""

    RIVALS = "other runs"
    JUDGEMENTS = "judgements"
    CHANCE = "scores by chance"
    GRADING = "agreement and how grading was done"


@dataclass(frozen=True)
class Tidy:
    description: str
    # One that ends in `_{variant}` stands for a column for each variant.
    columns: str
    # This table's own meanings. Its other columns have those of `meanings.MEANINGS`.
    meanings: dict[str, str] = field(default_factory=dict)
    needs: tuple[Part, ...] = ()
    # A function of a report, as "module:name" in `reports.analysis`. By default, the rows are the
    # report's attribute of the table's name.
    rows: str = ""
    # Whether a report has the table. Keep it quick: the findings wait for it.
    suits: Callable[["Report"], bool] = lambda report: True
    # The kinds of the researcher's columns that follow ours.
    brings: tuple[str, ...] = ()


TARGET = "set id domain variant word start end"
ESTIMATE = "low high n pairs note"
PAIRED = "difference low high d d_low d_high p p_holm n pairs note"
JOINT = "joint_level joint_low joint_high p_joint"
CORRELATION = (
    "domain variant unit measure method r low high n pairs interval measure_coverage circular note"
)
SUMMED = ("probability", "cosine", "best_probability", "best_cosine", "surprisal", "context_cosine")
OF_THE_CANDIDATE = {
    "probability": "The softmax output; for whole words, the product over the pieces.",
    "cosine": "Between the input embeddings of target and candidate. Empty if the model cannot "
    "spell the target.",
    "context_cosine": "Between the model's states for the target and for the candidate in its "
    "place. Empty for fragments and punctuation, and until a worker has computed it.",
    "value": "The scale's value: by rule, else adjudicated, else the mean. Empty if unresolved.",
    "step": "The step of the scale: the mean one where annotators differ.",
}
OF_A_SPAN = {
    "text": "Its text.",
    "region": "The region that it is, or is in, if any.",
    "surprisal": "In bits: the sum over its words, and for a sentence its punctuation too. Empty "
    "if it has no word, or one that the model cannot spell.",
}
OF_PEOPLE = {"group": "The group of people."}

TABLES = {
    "sentences": Tidy(
        "A row for each sentence that has a target, with sums over its targets.",
        "id domain variant masked score probability cosine best_probability best_cosine surprisal "
        "hits tokens counted set structures text context_cosine",
        {
            "score": "The sum of its targets' scores. Empty unless the sentence is counted.",
            **{name: f"The sum of its targets' {name}." for name in SUMMED},
        },
        brings=(EXTRA, FACTOR, MEASURE),
    ),
    "targets": Tidy(
        "A row for each target: a word that the run was to guess.",
        f"{TARGET} lemma category morphology count band band_source twin_start pieces hit hit_rank "
        "score probability cosine best_probability best_cosine surprisal entropy target_rank "
        "windowed fully_graded excluded counted context_cosine word_id position length "
        "log_frequency structures region cluster",
        brings=(EXTRA, FACTOR, MEASURE),
    ),
    "candidates": Tidy(
        "A row for each word that the run proposed.",
        f"{TARGET} rank candidate kind probability cosine value step identical basis votes "
        "fully_graded counted context_cosine word_id",
        OF_THE_CANDIDATE,
    ),
    "judgements": Tidy(
        "A row for each judgement that counts, whichever run proposed the word.",
        f"{TARGET} candidate annotator step suggested excluded word_id counted log_frequency "
        "carried cluster",
        {"candidate": "The proposed word, in lower case.", "step": "The step chosen."},
        (Part.JUDGEMENTS,),
        brings=(FACTOR,),
    ),
    "pairs": Tidy(
        "A row for each counted item, with its counts and sums in each variant.",
        "id domain tokens masked hits_{variant} high low outside score_{variant} masked_{variant} "
        "aligned_hits_{variant} set",
        {
            "tokens": "Words in the first variant that the item has, in its set's order.",
            "masked": "Targets in that variant.",
            "high": "Its targets in the high band.",
            "low": "Its targets in the low band.",
            "outside": "Its very low and rare targets.",
            "hits_{variant}": "Hits in the variant {variant}.",
            "score_{variant}": "The sum of scores in the variant {variant}.",
            "masked_{variant}": "Targets in the variant {variant}.",
            "aligned_hits_{variant}": "Hits in the variant {variant}, among the words that a "
            "variant and its baseline share.",
        },
    ),
    "ratios": Tidy(
        "Ratios of each domain's totals.", "domain ratio numerator denominator value note"
    ),
    "correlations": Tidy("Correlations of score with each measure.", CORRELATION),
    "correlations_without_hits": Tidy(
        "The same without the targets that were hit, or without the identical candidates.",
        CORRELATION,
    ),
    "chance": Tidy(
        "Suggested scores against those of candidates dealt at random to other targets.",
        "domain targets suggested chance difference low high p n pairs note",
        {
            "targets": "Which targets: all, or misses.",
            "suggested": "The mean score by automatic suggestions, whatever the report's source.",
            "chance": "The same, with candidates of another item's target of the same category.",
        },
        needs=(Part.CHANCE,),
    ),
    "domains": Tidy("Means by domain and variant.", f"domain variant outcome value {ESTIMATE}"),
    "domain_tests": Tidy(
        "Whether domains differ, by Welch's test. Each statistic is a family, and so are the "
        "correlations with cosine in context that include hits.",
        "statistic unit measure domains f df1 df2 p p_holm note",
    ),
    "word_order": Tidy(
        "Canonical less non-canonical, on aligned targets. Each grouping is a family.",
        f"grouping group outcome non_canonical canonical {PAIRED}",
        suits=lambda report: report.design.is_paper,
    ),
    "variants": Tidy(
        "Each variant less its baseline, on the words that both have. Each grouping is a family.",
        f"grouping group variant baseline outcome variant_mean baseline_mean {PAIRED} {JOINT}",
        {"variant": "The variant that is set against the baseline."},
        suits=lambda report: bool(report.design.contrasts) and not report.design.is_paper,
    ),
    "frequency": Tidy(
        "Means by band and by number of pieces.", f"grouping group targets outcome value {ESTIMATE}"
    ),
    "regression": Tidy(
        "Score on frequency, pieces, variant and domain. Each fit is a family.",
        "targets term domain reference value error low high p p_holm n pairs note variant",
        {
            "targets": "The fit: all, one_piece, or all_total_effect, with no term for pieces.",
            "value": "The coefficient.",
            "domain": "The domain that the term stands for, if any.",
            "variant": "The variant that the term stands for, if any.",
        },
    ),
    "steps": Tidy(
        "Candidates' mean cosines and probability at each step, in fully graded targets.",
        f"step outcome value {ESTIMATE}",
        {"step": "The step nearest to the candidate's mean one."},
    ),
    "runs": Tidy(
        "Each other run less this one, on the targets that both count. All rows are one family.",
        f"run differs_in targets outcome this_run other_run {PAIRED} {JOINT}",
        needs=(Part.RIVALS,),
    ),
    "coverage": Tidy(
        "How much is predicted, scored, counted and excluded.",
        "domain pairs counted_pairs targets predicted scored counted_targets counted_fully_graded "
        "excluded counted_too_long",
        {
            "pairs": "Items.",
            "targets": "Targets, less those excluded.",
            "excluded": "Targets that an admin excluded.",
        },
    ),
    "mixed_models": Tidy(
        "A row for each term of each mixed model. analysis.R refits them.",
        "model family table formula effect term description value error low high df p n pairs note",
        {
            "model": "Its outcome: score, hit, surprisal, judgement, a measure of the file, or the "
            "surprisal of sentences or of one region.",
            "family": "gaussian, or logistic, whose estimates are log odds.",
            "table": "The download that has its rows.",
            "formula": "As fitted, in lme4's syntax.",
            "effect": "fixed, random, dropped, or none if the model has no fit.",
            "term": "The term, as lme4 names it.",
            "description": "The term in words.",
            "value": "A fixed effect's estimate, or a random one's standard deviation.",
            "df": "The degrees of freedom of its interval and its test.",
            "n": "The rows that the model was fitted to.",
            "note": "Why a term was dropped, or has no test, or why the model has no fit.",
        },
        (Part.JUDGEMENTS,),
        rows="mixed_models:table",
    ),
    "word_surprisal": Tidy(
        "A row for each word and punctuation mark, masked or not.",
        "set id domain variant region text start end is_word position alignment surprisal sees",
        OF_A_SPAN | {"text": "The word or mark.", "surprisal": "Its surprisal, in bits."},
        rows="spans:units",
        suits=lambda report: report.has_units,
        brings=(FACTOR,),
    ),
    "region_surprisal": Tidy(
        "A row for each region of each sentence.",
        "set id domain variant region text start end surprisal sees cluster",
        OF_A_SPAN,
        rows="spans:regions",
        suits=lambda report: report.has_units and report.has_regions,
        brings=(FACTOR,),
    ),
    "sentence_surprisal": Tidy(
        "A row for each sentence, with or without targets.",
        "set id domain variant structures text surprisal sees cluster",
        OF_A_SPAN,
        rows="spans:sentences",
        suits=lambda report: report.has_units,
        brings=(FACTOR,),
    ),
    "minimal_pairs": Tidy(
        "Each variant's sentences and regions less its baseline's, in bits. Each grouping is a "
        "family.",
        "grouping group variant baseline accuracy accuracy_low accuracy_high ties variant_mean "
        f"baseline_mean {PAIRED} {JOINT} sees",
        {
            "variant": "The variant that is set against the baseline.",
            "accuracy": "The share of items in which the baseline is the likelier.",
            "accuracy_low": "The lower end of Wilson's 95% interval for it.",
            "accuracy_high": "The upper end.",
            "ties": "Items in which the two are equally likely. They count against accuracy.",
            "baseline_mean": "The mean of the same items in the baseline.",
            "n": "Items that have a surprisal in both.",
        },
        rows="minimal_pairs:table",
        suits=lambda report: report.has_units and bool(report.design.contrasts),
    ),
    "factor_effects": Tidy(
        "Main effects and interactions. An outcome's regions are a family, and so are the rows of "
        "whole sentences.",
        f"outcome region term value error low high p p_holm n note {JOINT}",
        {
            "region": "The region. Empty for whole sentences.",
            "term": "A level less the baseline's level, or the interaction of such differences.",
            "n": "Items that have the outcome in every variant.",
        },
        rows="factor_effects:table",
        suits=lambda report: (
            bool(report.design.shared_factors) and (report.has_units or report.has_regions)
        ),
    ),
    "region_means": Tidy(
        "Means by region and variant, of surprisal, the chosen measure and the score.",
        f"outcome level region variant value {ESTIMATE}",
        {"n": "Points: regions, or for a measure of words, the words in them."},
        rows="regions:means",
        suits=lambda report: report.has_regions,
    ),
    "measures": Tidy(
        "A row for each word, region or sentence that has a measure of the uploaded file.",
        "set id domain variant level region text start end alignment log_frequency surprisal sees "
        "score cosine context_cosine cluster",
        OF_A_SPAN
        | {
            "log_frequency": "For a word that is a target, the base-10 logarithm of count + 1.",
            "score": "The mean over its counted targets.",
            "cosine": "The mean over its targets' first candidates.",
            "context_cosine": "The same for cosine in context.",
        },
        rows="spans:measured",
        suits=lambda report: report.has_measures,
        brings=(FACTOR, MEASURE),
    ),
    "measure_correlations": Tidy(
        "Correlations of each measure of the uploaded file, over the rows of measures.csv.",
        "measure level against method r low high p n pairs interval note",
        {
            "measure": "The measure.",
            "against": "surprisal, score, context_cosine or cosine.",
            "n": "Points: words, regions or sentences.",
        },
        rows="measures:correlations",
        suits=lambda report: report.has_measures,
    ),
    "people_words": Tidy(
        "A row for each word that people gave, in the targets that the run has predicted.",
        f"group {TARGET} rank answer people cloze_probability identical found model_probability "
        "cosine context_cosine word_id",
        OF_PEOPLE
        | {
            "rank": "From 1, the commonest. The first five are the group's candidates.",
            "answer": "The word, in lower case.",
            "people": "How many gave it, if the norms say.",
            "cloze_probability": "Its share of the gap's answers, blanks aside.",
            "identical": "1 if it is the hidden word.",
            "found": "1 if it is among the model's five candidates.",
            "model_probability": "The model's probability for it in the gap. Empty if the model "
            "cannot spell it, and until a worker has measured it.",
            "cosine": "Between the model's input embeddings of it and the target.",
            "context_cosine": "Between the model's states for the target and for it in its place.",
        },
        rows="people:words",
        suits=lambda report: bool(report.people),
    ),
    "people_scores": Tidy(
        "People less the model, on the targets that both count. Each group is a family.",
        f"group domain variant outcome people model {PAIRED}",
        OF_PEOPLE | {"people": "People's mean.", "model": "The model's mean."},
        rows="people:scores",
        suits=lambda report: bool(report.people),
    ),
    "people_variants": Tidy(
        "What each variant does to people, less what it does to the model. Each group is a family.",
        "group variant baseline outcome people people_low people_high model model_low model_high "
        f"{PAIRED} {JOINT}",
        OF_PEOPLE
        | {
            "variant": "The variant that is set against the baseline.",
            "people": "For people, variant less baseline, or canonical less non-canonical.",
            "model": "The same for the model, on the same words.",
            **dict.fromkeys(["people_low", "model_low"], "The lower end of its 95% interval."),
            **dict.fromkeys(["people_high", "model_high"], "The upper end."),
        },
        rows="people:variants",
        suits=lambda report: bool(report.people and report.design.contrasts),
    ),
    "people_cloze": Tidy(
        "Correlations of cloze probability with the model's probability.",
        "group domain variant unit method r low high n pairs interval note",
        OF_PEOPLE
        | {"unit": "hidden_word, or every_word that people gave.", "n": "Targets, or words."},
        rows="people:cloze",
        suits=lambda report: bool(report.people),
    ),
    "people_found": Tidy(
        "The mean share of a gap's answers that five words cover.",
        f"group domain variant outcome value {ESTIMATE}",
        OF_PEOPLE | {"outcome": "found, for the model's five words, or own_five, for people's."},
        rows="people:found",
        suits=lambda report: bool(report.people),
    ),
}
