"""A set's export: a column a variant, and further columns that carry its curation."""

from corpora import limits
from corpora.changes import SetChange
from corpora.designs import PAPER, Design
from corpora.files import exported, restoring
from corpora.files.columns import Roles, columns_in
from corpora.files.formats import LoadedFile
from corpora.files.layouts.items import Items
from corpora.files.layouts.source import FileRecord, FileSource
from corpora.files.layouts.whole_sentences import SentenceReader
from studies.errors import Refusal

# The only roles that a person can change in an export.
LABEL_ROLES = ("id", "domain", "structures")


def design_of(file: LoadedFile) -> Design | None:
    """Its variants, with the usual baseline. None unless the file is an export."""
    columns = file.table.columns
    if variants := exported.variants_of(columns):
        return Design.of(variants)
    # The paper's, with some of its columns taken out.
    has_words = any({name, name + exported.WORDS} <= set(columns) for name in PAPER.variants)
    return PAPER if has_words else None


def roles_of(source: FileSource, design: Design, chosen: Roles) -> Roles:
    """Any other column is extra, whatever its header."""
    variants = [variant for variant in design.variants if variant in source.columns]
    roles = {name: [name] for name in variants} if design == PAPER else {"variants": variants}
    taken = columns_in(chosen)
    for role in LABEL_ROLES:
        is_free = role in source.columns and role not in taken
        roles[role] = chosen.get(role, [role] if is_free else [])
    return {role: columns for role, columns in roles.items() if columns}


def read(source: FileSource) -> SetChange:
    design = source.exported_design
    assert design
    variants = tuple(variant for variant in design.variants if variant in source.columns)
    own = exported.own_columns(design, is_brief="set_design" not in source.columns)
    own += exported.desk_columns(design)
    curation = [name for name in own if name in source.columns and name not in LABEL_ROLES]
    source.extras = [column for column in source.extras if column not in curation]
    stored_as = {
        column: exported.original_name(column, source.columns.index(column) + 1, own)
        for column in source.extras
    }
    items = Items(source)
    reader = SentenceReader(items)

    def add(record: FileRecord) -> None:
        cells = record.cells
        extra = record.renamed(stored_as)
        draft = reader.draft(record, {variant: cells[variant] for variant in variants}, extra)
        restoring.read_row(draft, {name: cells[name] for name in curation}, source.settings)
        if len(source.settings.get("set_credit", "")) > limits.LONGEST_CREDIT:
            del source.settings["set_credit"]
            raise Refusal(f"Its credit is over the limit of {limits.LONGEST_CREDIT:,} characters.")
        items.add(record.number, draft)

    source.for_each(source.records(), add)
    change = items.as_change(design, stored_as.values(), variants=variants)
    restoring.finish(change, source.settings)
    return change
