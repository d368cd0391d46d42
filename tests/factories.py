import itertools

from studies import members
from studies.models import User

PASSWORD = "parola-molto-lunga"
numbers = itertools.count(1)


def user(username=None, **fields):
    account = User(username=username or f"person{next(numbers)}", **fields)
    account.set_password(PASSWORD)
    account.save()
    return account


def study(language="it", name="Word order"):
    made = members.create_study(None, name, language)
    # The same grading order and sample in every run of the tests.
    made.seed = 1
    made.save()
    return made


def member(study, *roles, username=None):
    return members.join(study, user(username), roles)
