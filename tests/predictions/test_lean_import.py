import sys
from importlib import import_module

import torch

from predictions.engine import lean_import


def test_a_stand_in_hands_its_work_to_the_real_module_and_then_goes(monkeypatch):
    real = import_module("scipy.optimize")
    with monkeypatch.context() as patch:
        patch.delitem(sys.modules, "scipy.optimize")
        with lean_import._standing_in():
            from scipy.optimize import linear_sum_assignment
        assert "scipy.optimize" not in sys.modules
    assert linear_sum_assignment is not real.linear_sum_assignment
    _, columns = linear_sum_assignment([[5, 1], [1, 5]])
    assert list(columns) == [1, 0]


def test_weights_with_contents_are_still_drawn():
    with lean_import.no_random_outlines():
        drawn = torch.nn.init.normal_(torch.zeros(100), std=3)
    assert drawn.std() > 1
