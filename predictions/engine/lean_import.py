"""Imports transformers without the parts of torch and SciPy that only training needs.

transformers imports torch's compiler, torch's tools for clusters and SciPy's optimiser with any
model. They take over a second and 100 MB, and Lacuna never uses them. Whatever asks for one of
them afterwards gets the real thing.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import torch


def _unchanged(function: Any = None, *arguments: Any, **settings: Any) -> Any:
    """For a decorator that is only a hint to the compiler. It may be given settings first."""
    return function or _unchanged


def _imported_when_called(module: str, name: str) -> Callable[..., Any]:
    def call(*arguments: Any, **settings: Any) -> Any:
        return getattr(import_module(module), name)(*arguments, **settings)

    return call


def _stand_ins() -> dict[str, dict[str, Any]]:
    """For each module that is left out, what transformers takes from it while it is imported."""
    hints = ("allow_in_graph", "assume_constant_result", "disable")
    functions = {
        "torch._dynamo._trace_wrapped_higher_order_op": "TransformGetItemToIndex",
        "scipy.optimize": "linear_sum_assignment",
    }
    stand_ins: dict[str, dict[str, Any]] = {"torch._dynamo": dict.fromkeys(hints, _unchanged)}
    for module, name in functions.items():
        stand_ins[module] = {name: _imported_when_called(module, name)}
    return stand_ins


@contextmanager
def _standing_in() -> Iterator[None]:
    left_out = {name: parts for name, parts in _stand_ins().items() if name not in sys.modules}
    for name, parts in left_out.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(parts)
    try:
        yield
    finally:
        for name in left_out:
            del sys.modules[name]


def _do_without_clusters() -> None:
    """transformers asks once, and then runs as it does with a torch that was built without them."""
    from transformers.utils import is_torch_distributed_available

    with patch.object(torch.distributed, "is_available", return_value=False):
        is_torch_distributed_available()


def _list_architectures_once() -> None:
    """transformers reads all its models' sources to list them, and would do it a second time."""
    from transformers.utils import import_utils

    folder = Path(import_utils.__file__).parent.parent / "models"
    first_list = import_utils.create_import_structure_from_path(folder)
    with patch.object(import_utils, "create_import_structure_from_path", return_value=first_list):
        import_module("transformers.models")


def import_transformers() -> None:
    """It saves nothing once something else has imported one of the library's models."""
    if "transformers.modeling_utils" in sys.modules:
        return
    _do_without_clusters()
    _list_architectures_once()
    with _standing_in():
        import_module("transformers.modeling_utils")
        import_module("transformers.masking_utils")


@contextmanager
def no_random_outlines() -> Iterator[None]:
    """A model starts as an outline: weights with shapes and no contents.

    Drawing random numbers for those changes nothing, but makes torch import its compiler.
    """
    draw = torch.nn.init.normal_

    def draw_unless_outline(tensor: torch.Tensor, *arguments: Any, **settings: Any) -> torch.Tensor:
        return tensor if tensor.is_meta else draw(tensor, *arguments, **settings)

    with patch.object(torch.nn.init, "normal_", draw_unless_outline):
        yield
