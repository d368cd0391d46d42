"""Texts that begin alike, held as a tree, so that a model reads what they share only once.

A node is a piece after a certain beginning. New nodes go through the model's layers as one
unpadded row of tokens. In attention each sees only its own ancestors, whose keys and values are
kept from when they were read.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from predictions.engine import layers
from predictions.engine.batches import even_parts
from predictions.engine.vocabulary import Pieces

ROOT = -1
# Each step fetches all the weights from memory, and its own activations have to fit the cache.
NODES_A_STEP = 1024
# Attention compares each node of a group with all that any of them sees, so a small group wastes
# little. A GPU is better off with fewer calls.
NODES_A_GROUP_ON_CPU = 32


class NodeGroup(NamedTuple):
    """Some neighbouring nodes of a step."""

    rows: slice
    # The nodes that any of them sees.
    seen: Tensor
    # For each of the group and each of those: 0 if it sees it, or else minus infinity.
    mask: Tensor


class TreeStep(NamedTuple):
    tree: "Tree"
    nodes: slice
    groups: list[NodeGroup]
    positions: Tensor


def _attend(
    layer: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    tree_step: TreeStep,
    scaling: float,
    sliding_window: int | None = None,
    **other_settings: Any,
) -> tuple[Tensor, None]:
    """Stands in for a stock layer's attention. Its inputs are (1, heads, nodes, width)."""
    tree, nodes, groups, positions = tree_step
    keys = tree.keep(("keys", layer.layer_idx), nodes, key[0].transpose(0, 1))
    values = tree.keep(("values", layer.layer_idx), nodes, value[0].transpose(0, 1))
    attended = []
    for rows, seen, mask in groups:
        if sliding_window:
            distances = positions[nodes][rows, None] - positions[seen]
            mask = mask.masked_fill(distances >= sliding_window, -math.inf)
        by_head = scaled_dot_product_attention(
            query[:, :, rows],
            keys.index_select(0, seen).transpose(0, 1)[None],
            values.index_select(0, seen).transpose(0, 1)[None],
            attn_mask=mask,
            scale=scaling,
            enable_gqa=key.shape[1] != query.shape[1],
        )
        attended.append(by_head.transpose(1, 2))
    return torch.cat(attended, dim=1), None


AttentionInterface.register("lacuna_tree", _attend)


class Tree:
    def __init__(self, body: Any, device: torch.device) -> None:
        """`body` is a stock model without its output layer. Its attention is replaced."""
        body.config._attn_implementation = "lacuna_tree"
        self.body: nn.Module = body
        self.device = device
        # How many layers are run, or None for all.
        self.depth: int | None = None
        self.capacity = 0
        # Each has a row a node: the nodes' states, and every layer's keys and values.
        self._stores: dict[object, Tensor] = {}
        self._clear()

    def __len__(self) -> int:
        return len(self._pieces)

    def stop_after(self, depth: int | None) -> None:
        """Sets how many layers are run. What was read with another number is of no use."""
        if depth != self.depth:
            self.depth = depth
            self._stores.clear()
            self._clear()

    def _clear(self) -> None:
        self._nodes: dict[tuple[int, int], int] = {}
        self._pieces: list[int] = []
        self._positions: list[int] = []
        # For each node, a bit for itself and one for each of its ancestors.
        self._sees: list[int] = []
        self._read = 0

    def find(self, ids: Pieces) -> list[int]:
        """The nodes of as much of the text's beginning as the tree has."""
        path, node = [], ROOT
        for piece in ids:
            if (node, piece) not in self._nodes:
                break
            node = self._nodes[node, piece]
            path.append(node)
        return path

    def add(self, ids: Pieces) -> list[int]:
        """The node of each piece."""
        path = self.find(ids)
        for position in range(len(path), len(ids)):
            parent, node = path[-1] if path else ROOT, len(self)
            ancestors = self._sees[parent] if path else 0
            self._nodes[parent, ids[position]] = node
            self._pieces.append(ids[position])
            self._positions.append(position)
            self._sees.append(ancestors | (1 << node))
            path.append(node)
        return path

    @torch.inference_mode()
    def prune(self, ids: Pieces) -> None:
        """Forgets all but what has been read of this text."""
        kept = [node for node in self.find(ids) if node < self._read]
        self._clear()
        rows = torch.tensor(kept, dtype=torch.long, device=self.device)
        for store in self._stores.values():
            store[: len(kept)] = store[rows]
        self.add(ids[: len(kept)])
        self._read = len(kept)

    def keep(self, name: object, nodes: slice, rows: Tensor) -> Tensor:
        """Stores a row for each of the nodes, and gives those of all nodes."""
        store = self._stores.get(name, rows[:0])
        if len(store) < self.capacity:
            larger = rows.new_empty(self.capacity, *rows.shape[1:])
            larger[: nodes.start] = store[: nodes.start]
            store = self._stores[name] = larger
        store[nodes] = rows
        return store

    @torch.inference_mode()
    def states(self, nodes: Tensor) -> Tensor:
        """Their hidden states. Any nodes that are new go through the model first."""
        for step in even_parts(range(self._read, len(self)), NODES_A_STEP):
            self._run(slice(step[0], step[-1] + 1))
            self._read += len(step)
        return self._stores["states"][nodes]

    def _run(self, nodes: slice) -> None:
        positions = torch.tensor(self._positions, device=self.device)
        inputs: dict[str, Any] = {
            "input_ids": torch.tensor([self._pieces[nodes]], device=self.device),
            "position_ids": positions[None, nodes],
            "use_cache": False,
            "tree_step": TreeStep(self, nodes, self._groups(nodes), positions),
        }
        if self.depth is None:
            states = self.body(**inputs).last_hidden_state
        else:
            states = layers.states_after(self.body, self.depth, **inputs)
        self.keep("states", nodes, states[0])

    def _groups(self, nodes: slice) -> list[NodeGroup]:
        size = NODES_A_GROUP_ON_CPU if self.device.type == "cpu" else NODES_A_STEP
        width = math.ceil(nodes.stop / 8)
        as_bytes = b"".join(bits.to_bytes(width, "little") for bits in self._sees[nodes])
        flags = np.unpackbits(np.frombuffer(as_bytes, np.uint8), bitorder="little")
        sees = flags.view(bool).reshape(-1, width * 8)
        groups = []
        for first in range(0, len(sees), size):
            rows = slice(first, first + size)
            seen = np.flatnonzero(sees[rows].any(0))
            mask = np.where(sees[rows].take(seen, axis=1), np.float32(0), np.float32(-np.inf))
            on_device = [torch.from_numpy(array).to(self.device) for array in (seen, mask)]
            groups.append(NodeGroup(rows, *on_device))
        return groups
