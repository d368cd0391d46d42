from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpora.designs import PAPER
from corpora.desk import applying, missing, parsing
from studies import jobs
from studies.access import MANAGES_STUDY, study_page
from studies.models import Membership


@study_page(*MANAGES_STUDY)
def desk(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    sentence_set = get_object_or_404(member.study.sets, pk=pk, is_ready=True)
    if (added := request.POST.get("add")) in PAPER.variants:
        missing.add_second_variant(sentence_set, added)
        return redirect("corpora:desk", member.study_id, pk)
    design = sentence_set.design
    if sentence_set.archived_at or not design.others:
        return render(request, "corpora/desk_closed.html", {"set": sentence_set})

    # Opening the desk tries again whatever had stopped.
    applying.resume(sentence_set)
    jobs.retry(parsing.work(sentence_set))
    lacking = missing.counts(sentence_set)
    variant = request.GET.get("variant", "")
    if variant not in design.variants:
        variant = missing.usual_variant(design, lacking)
    context = {
        "set": sentence_set,
        "variant": variant,
        "elsewhere": {name: count for name, count in lacking.items() if count and name != variant},
    }
    return render(request, "corpora/desk.html", context)
