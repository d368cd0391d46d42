from predictions.models import Candidate
from predictions.templatetags.candidates import candidate_rows


def test_a_candidate_stays_text_and_a_missing_cosine_is_a_dash():
    candidate = Candidate(text="<s>", kind="no_word", probability=0.25, cosine=0.0)
    assert candidate_rows([candidate], True) == (
        '<tr class="no_word"><td>&lt;s&gt; <small lang="en">no word</small></td>'
        "<td>0.2500</td><td>0.00</td><td>–</td></tr>"
    )
    assert "–" not in candidate_rows([candidate], False)
