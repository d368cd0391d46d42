import torch
from torch import Tensor, nn


class PackedLinear(nn.Module):
    """A linear layer through oneDNN, with its fp32 weights laid out once for the processor."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), 1024)
        self.bias = None if bias is None else bias.detach().clone()

    def forward(self, rows: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows, self.packed, self.bias, "none", [], "")

    def gelu(self, rows: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows, self.packed, self.bias, "gelu", [], "none")

    def plus(self, rows: Tensor, residual: Tensor) -> Tensor:
        fused = torch.ops.mkldnn._linear_pointwise.binary
        return fused(rows, residual, self.packed, self.bias, "add")


def packed(*layers: nn.Linear) -> PackedLinear:
    """One layer whose output is those of the given ones, side by side."""
    bias = None if layers[0].bias is None else torch.cat([layer.bias for layer in layers])
    return PackedLinear(torch.cat([layer.weight for layer in layers]), bias)


def pack_all(module: nn.Module) -> None:
    for name, child in module.named_children():
        if type(child) is nn.Linear:
            setattr(module, name, packed(child))
        else:
            pack_all(child)
