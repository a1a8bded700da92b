"""A trained head's weights, back in the network that learned them."""

from collections.abc import Mapping
from functools import partial

import torch
from torch import nn

from triplemill.models.arrays import Floats, Inputs, Network
from triplemill.models.coreference.network import CoreferenceNetwork
from triplemill.models.eager.devices import chosen_device
from triplemill.models.korean.pair_network import PairJury
from triplemill.models.linking.network import MentionEncoder
from triplemill.models.mentions.network import MentionNetwork
from triplemill.models.passages.network import PassageNetwork
from triplemill.models.relations.network import RelationNetwork
from triplemill.models.spatial.network import ElementNetwork, LinkNetwork

BY_TRUNK_WIDTH = {
    "rank.weight": CoreferenceNetwork,
    "trusting.output.bias": PairJury,
    "to_english": ElementNetwork,
    "lstm.weight_ih_l0": MentionEncoder,
    "mix.weight": PassageNetwork,
}
"""Each is known by a weight that only it has."""


def open_network(weights: Mapping[str, Floats]) -> Network | None:
    """None for the linking and inference heads, whose calls are too small to gain."""
    network, device = trained_network(weights), chosen_device()
    return None if network is None else partial(run, network.to(device).eval(), device)


def trained_network(weights: Mapping[str, Floats]) -> nn.Module | None:
    own = {name.removeprefix("network."): torch.tensor(value) for name, value in weights.items()}
    if (network := _network(own)) is not None:
        network.load_state_dict(own)
    return network


@torch.inference_mode()
def run(network: nn.Module, device: torch.device, inputs: Inputs) -> dict[str, Floats]:
    outputs = network(**{name: torch.tensor(one, device=device) for name, one in inputs.items()})
    return {name: value.cpu().numpy() for name, value in outputs.items()}


def _network(weights: Mapping[str, torch.Tensor]) -> nn.Module | None:
    width = next((len(one) for name, one in weights.items() if name.endswith("projection.mean")), 0)
    if "span_parts.weight" in weights:
        return MentionNetwork(width, len(weights["output.bias"]), len(weights["shape.weight"]))
    if "first_pass.bias" in weights:
        return RelationNetwork(width, len(weights["bias"]), "geography.bias" in weights)
    if "anchored.bias" in weights:
        return LinkNetwork()
    return next((kind(width) for name, kind in BY_TRUNK_WIDTH.items() if name in weights), None)
