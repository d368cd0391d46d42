"""Empties the built-in English texts that format 2 stored, for a migration and for archives."""

# As they were stored. They stay as they are when the participants' wording changes.
BUILT_IN_TEXTS = {
    "title": "Fill in the missing word",
    "agree_label": "I agree. Begin",
    "answer_label": "The missing word",
    "next_label": "Next",
    "skip_label": "I cannot think of one",
    "retry_text": "Your word was not saved. Wait a moment, and send it again.",
    "refusal_text": "Sorry, you cannot take part at present.",
    "thanks": "Thank you. Your answers are saved.",
}
